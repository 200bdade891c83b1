package dataset

import (
	"fmt"
	"strings"
	"testing"
)

// scan prints each row of text, with its label.
func scan(text string, s Schema, labelled bool) (rows string, notices []string, err error) {
	sc, err := NewScanner(strings.NewReader(text), s, labelled)
	if err != nil {
		return "", nil, err
	}
	for sc.Scan() {
		rows += fmt.Sprint(sc.Row(), sc.Label())
	}
	return rows, sc.Notices(), sc.Err()
}

func TestScannerSpellings(t *testing.T) {
	const want = "[1.5 1]a[2 0]b[-3.25 1]a[NaN NaN]b"
	for name, text := range spellings() {
		for _, training := range []string{plain, text} {
			if got, _, err := scan(text, mustRead(t, training, Options{}).Schema(), true); got != want || err != nil {
				t.Errorf("%s: got %s and error %v, want %s", name, got, err, want)
			}
		}
	}
}

func TestScanner(t *testing.T) {
	const (
		withID   = "id,y,u,v\n1,a,5,6\n2,b,7,8\n3,a,9,9\n"
		twoCases = "ab,Ab,y\n1,2,a\n3,4,b\n"
		german   = "x;y\n1,5;a\n2;b\n"
	)
	for name, c := range map[string]struct {
		training, text string
		labelled       bool
		want, notice   string
	}{
		"any order and case":  {plain, "extra,COLOUR,Size\nz,blue,4\n", false, "[4 0]", ""},
		"exact case first":    {twoCases, "Ab,ab\n1,2\n", false, "[2 1]", ""},
		"header only":         {plain, "size,colour\n", false, "", ""},
		"unseen":              {plain, "size,colour\n1,pink\n2,RED\n3,tan\n", false, "[1 NaN][2 1][3 NaN]", `2 values not seen`},
		"empty cells":         {plain, "size,colour\n,\n\n1,red\n,\n", false, "[NaN NaN][1 1][NaN NaN]", "missing in 2 rows"},
		"one empty cell":      {german, "x\n\"\"\n1\n", false, "[NaN][1]", "missing in 1 row"},
		"missing label":       {plain, "size,colour,kind\n1,red,NA\n", true, "[1 1]", ""},
		"last value missing":  {plain, "1,\n", false, "[1 NaN]", "less the label"},
		"all by position":     {withID, "9,b,1,2\n", true, "[1 2]b", "by position"},
		"without label":       {withID, "9,1,2\n", false, "[1 2]", "less the label"},
		"without identifier":  {withID, "b,1,2\n", true, "[1 2]b", "less those left out"},
		"inputs only":         {withID, "1,2\n", false, "[1 2]", "less the label and"},
		"new header":          {"5,7,a\n6,8,a\n9,9,b\n", "u,v\n1,2\n", false, "[1 2]", "by position"},
		"numbers as names":    {"0,1,y\n5,7,a\n6,8,b\n", "1,0\n3,4\n", false, "[4 3]", ""},
		"mark of training":    {german, "x;z\n1.234;\n", false, "[1234]", ""},
		"mark of the file":    {german, "x;z\n1.234;0.5\n", false, "[1.234]", ""},
		"another dialect":     {german, "x,z\n1.234,\n", false, "[1.234]", ""},
		"number as category":  {"n,y\n1,a\nmany,b\n", "n\n1.0\n", false, "[0]", ""},
		"dates":               {"d,y\n2024-01-30,a\n2024-01-31,b\n", "d\n1970/1/2\n", false, "[86400]", ""},
		"title with one name": {plain, "Size,,\nsize,colour,kind\n1,red,a\n", true, "[1 1]a", "above the header"},
	} {
		t.Run(name, func(t *testing.T) {
			var o Options
			if c.training == withID {
				o.Label = "y"
			}
			got, notices, err := scan(c.text, mustRead(t, c.training, o).Schema(), c.labelled)
			if got != c.want || err != nil {
				t.Errorf("got %s and error %v, want %s", got, err, c.want)
			}
			wantNotice(t, notices, c.notice)
		})
	}
}

func TestScannerErrors(t *testing.T) {
	schema := mustRead(t, plain, Options{}).Schema()
	for text, want := range map[string]string{
		"":                                      "empty",
		"size,kind\n1,a\n":                      `needs: "colour"`,
		"size,colour\n1,red\n":                  `needs: "kind"`,
		"u,v,w\n1,red,a\n":                      `needs: "size", "colour", "kind"`,
		"SIZE,Size,colour,kind\n":               `could both be "size"`,
		"1,red\n":                               "2 columns where the training file had 3",
		"size,colour,kind\n1,red,a\nbig,red,a":  `line 3, column "size": "big" is not a number`,
		"size,colour,kind\n1,red,a\n2,red\n":    "line 3 has 2 cells",
		"size;colour;kind\n1,234;red;a\n":       "could be a fraction or thousands",
		"size,colour,kind\n2024-01-31,red,a\n,": "is not a number",
	} {
		_, _, err := scan(text, schema, true)
		wantError(t, err, want)
	}
}

func TestScannerTarget(t *testing.T) {
	schema := mustRead(t, "id,x,y\n1,0.5,1.5\n2,1.5,2.5\n3,2.5,9\n", Options{Task: Regress}).Schema()
	s, err := NewScanner(strings.NewReader("y;x\n1,5;1\n;2\nNone;3\n$4;4\nlow;5\n6;6\n"), schema, true)
	if err != nil {
		t.Fatal(err)
	}
	var targets []float64
	for s.Scan() {
		targets = append(targets, s.Target())
	}
	if got := fmt.Sprint(targets); got != "[1.5 NaN NaN 4]" {
		t.Errorf("got %s", got)
	}
	wantError(t, s.Err(), `line 6, column "y": "low" is not a number`)

	// The first column cannot be the id, so the second is the label.
	if got, _, err := scan("0.25,1.75\n0.75,2.25\n", schema, false); got != "[0.25][0.75]" || err != nil {
		t.Errorf("got %s and error %v", got, err)
	}
}

func TestUnusedFields(t *testing.T) {
	schema := Schema{Label: "y", Fields: []Field{
		{Name: "who", Categories: []string{"ann"}, Unused: true}, {Name: "n", Unused: true}, {Name: "x"},
	}}
	for _, text := range []string{"x,y\n5,a\n", "y,x,who,n\na,5,bob,many\n", "ann,1,5,a\n", "bob,many,5,a\n"} {
		got, notices, err := scan(text, schema, true)
		if got != "[NaN NaN 5]a" || err != nil || strings.Contains(fmt.Sprint(notices), "who") {
			t.Errorf("%q: got %s, notices %q and error %v", text, got, notices, err)
		}
	}
	schema.Fields = schema.Fields[:2]
	wantError(t, schema.Validate(), "no input columns")
}

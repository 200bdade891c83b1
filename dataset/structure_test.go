package dataset

import (
	"fmt"
	"strings"
	"testing"
)

// points returns a header and 12 rows, in the format, of two measurements and a class.
func points(header, format string) string {
	return lines(header, 12, func(i int) string { return fmt.Sprintf(format, float64(i)*1.25, float64(i*7%12)+0.5, 'a'+i%2) })
}

func TestStructure(t *testing.T) {
	const csv = "%v,%v,%c"
	for name, c := range map[string]struct {
		text   string
		names  string
		rows   int
		notice string
	}{
		"years":                  {points("2023,2024,2025", csv), "2023,2024,2025", 12, "although it has numbers"},
		"falling years":          {points("2024,2023,c", csv), "2024,2023,c", 12, "although it has numbers"},
		"wavelengths":            {points("400,550,c", csv), "400,550,c", 12, "although it has numbers"},
		"years as data":          {"1990,2001,x\n1985,1999,a\n1970,2020,b\n", "column 1,column 2,column 3", 3, "is data"},
		"all text":               {"teal,xl,maybe\nred,s,n\nblue,m,y\n", "teal,xl,maybe", 2, `if it is data, use Options{Header: "no"}`},
		"counted row names":      {"x,c\n50,1.5,a\n51,2.5,b\n52,0,a\n", "column 1,x,c", 3, "one name short"},
		"quoted row names":       {"\"x\",\"c\"\n\"Fiat\",1.5,a\n\"Audi\",2.5,b\n", "column 1,x,c", 2, "one name short"},
		"quoted title":           {"\"Survey\"\n\"x\",\"c\"\n\"1.5\",a\n\"2.5\",b\n", "x,c", 2, "above the header"},
		"title with a date":      {"Exported,2024-01-31\n" + points("x,y,c", csv), "x,y,c", 12, "above the header"},
		"title with a bad quote": {"\"Big\" survey\n" + points("x,y,c", csv), "x,y,c", 12, "above the header"},
		"comment of full width":  {"#by A,B,C\n" + points("x,y,c", csv), "x,y,c", 12, "comments above line 2"},
		"long comments":          {strings.Repeat("# and so on\n", 20_000) + points("x,y,c", csv), "x,y,c", 12, "comments above line 20001"},
		"comment above text":     {"# by A, B\nk,c\nu,a\nv,b\n", "k,c", 2, "comments above line 2"},
		"name like a comment":    {points("# of rooms,y,c", csv), "# of rooms,y,c", 12, ""},
		"NumPy's header":         {points("# x y c", "%v %v %c"), "x,y,c", 12, "separated by spaces"},
		"rows like comments":     {"#f00,1,a\n#0f0,2,b\nred,3,a\nred,5,b\n", "column 1,column 2,column 3", 4, ""},
		"only such rows":         {"#f00,1,a\n#0f0,2,b\n#f00,5,a\n", "column 1,column 2,column 3", 3, ""},
		"pipes inside cells":     {"1,u|v,a\n2,u|w,b\n4,u|v,a\n", "column 1,column 2,column 3", 3, ""},
		"commas between pipes":   {"who|x|c\nLee, A|1|a\nKim, B|2|b\n", "who,x,c", 2, ""},
		"pipes, decimal commas":  {"1,5|2,5|a\n3,5|0,5|b\n0,5|1,5|a\n", "column 1,column 2,column 3", 3, "decimal comma"},
		"spaces inside cells":    {"Flat 12 A,a\nFlat 14 B,b\nFlat 12 A,a\n", "column 1,column 2", 3, ""},
		"spaces after commas":    {"1, 2, 0\n3, 1, 1\n7, 5, 0\n", "column 1,column 2,column 3", 3, ""},
		"commas in quotes":       {"\"Lee, A\" 1 a\n\"Kim, B\" 2 b\n\"Lee, A\" 4 a\n", "column 1,column 2,column 3", 3, "separated by spaces"},
		"inches":                 {"k,x,c\n5\" disk,1,a\n3\" disk,2,b\n", "k,x,c", 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			table := mustRead(t, c.text, Options{})
			if names := strings.Join(table.Layout.Columns, ","); names != c.names || table.Rows() != c.rows {
				t.Errorf("got %d rows of %s, want %d of %s", table.Rows(), names, c.rows, c.names)
			}
			wantNotice(t, table.Notices, c.notice)
		})
	}
}

func TestOneColumnWithSpaces(t *testing.T) {
	for text, want := range map[string]string{
		"net price\n1 234\n5 678\n": "[1234 5678] [] []",
		"city\nA B\nA B\nA B C\n":   "[A B A B C] [0 0 1] [] []",
	} {
		if got := contents(mustRead(t, text, Options{Unlabelled: true})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStructureErrors(t *testing.T) {
	table := points("x,y,c", "%v,%v,%c")
	for text, want := range map[string]string{
		"0.84,a\n1.88,b\n" + table:                  "line 1 looks like data, but is above the header on line 3",
		"Survey\n7,8\n" + table:                     "line 2 looks like data",
		"x,y\n7,1.5,a\n3,2.5,b\n":                   "line 1 has 2 cells, not 3",
		"t,x\n1700000000,1.5,a\n1700000001,2.5,b\n": "line 1 has 2 cells, not 3",
		"\"x,y\n1,a\n2,b\n":                         "line 1 has a quote that is never closed",
		"x,y\n1,\"a\n2,\"b\"\n":                     "line 2 has a quoted cell that goes on",
		"% demo\n@RELATION demo\n@data\n1,a\n":      "ARFF",
		"+1 1:0.09 2:1.25\n-1 2:3\n":                "LIBSVM",
		"{\"x\":1,\"c\":\"a\"}\n":                   "JSON",
	} {
		_, err := Read(strings.NewReader(text), Options{})
		wantError(t, err, want)
	}
	if err := checkFormat("1 10:30 11:45\n2 9:15 9:50\n"); err != nil {
		t.Errorf("times of day gave %v", err)
	}
}

func TestLineBreaksInCellsAreNoticed(t *testing.T) {
	const (
		text = "k,x,c\n\"u\nv\",1,a\n\",2,b\nu,3,a\n\",4,b\nu,5,a\n"
		want = "line breaks in a quoted cell in 2 rows, the longest on lines 4 to 6"
	)
	table := mustRead(t, text, Options{})
	wantNotice(t, table.Notices, want)
	_, notices, _ := scan(text, table.Schema(), true)
	wantNotice(t, notices, want)
}

func TestLaterFiles(t *testing.T) {
	const (
		withID  = "id,x,y,class\n1,2.5,7,0\n2,3.5,8,1\n3,4.5,9,0\n"
		withKey = "id,x,colour,class\n1,2,red,a\n2,3,blue,b\n3,4,red,a\n"
		city    = "city,c\nNew York,a\nYork,b\nA|B,a\n" // the categories are A|B, New York and York
		spaced  = "city c\n\"New York\" a\nYork b\n"
	)
	named := func(header string) string { return header + ",c\n1,2,a\n3,4,b\n" }
	for name, c := range map[string]struct{ training, text, want, wantErr string }{
		"no identifier":       {withID, "2.34,-0.66,0\n5.39,0.15,1\n", "[2.34 -0.66][5.39 0.15]", ""},
		"no label":            {withID, "7,2.34,-0.66\n", "[2.34 -0.66]", ""},
		"either":              {withID, "7,2,1\n8,3,0\n", "", `could be "id", "x", "y", or else "x", "y", "class"`},
		"category settles it": {withKey, "7,red,a\n", "[7 1]", ""},
		"and the other way":   {withKey, "7,5,red\n", "[5 1]", ""},

		"R's names":        {named("length (cm),petal-width"), "petal.width,length..cm.\n1,2\n", "[2 1]", ""},
		"R's names undone": {named("X..fat,X2024"), "2024,% fat\n1,2\n", "[2 1]", ""},
		"R's years":        {named("2023,2024"), "X2024,X2023\n1,2\n", "[2 1]", ""},
		"camel case":       {named("petal_width,x1"), "x_1,PetalWidth\n1,2\n", "[2 1]", ""},
		"numbers are data": {named("X1,X2"), "2,1\n", "[2 1]", ""},
		"other digits":     {named("x1.2,y"), "x12,y\n1,2\n", "", `needs: "x1.2"`},
		"other currency":   {named("price ($),y"), "price (€),y\n1,2\n", "", `needs: "price ($)"`},
		"two for one":      {named("a (b),y"), "a..b.,a-b,y\n1,2,3\n", "", `could both be "a (b)"`},
		"one for two":      {named("a+,a-"), "a.,a..1\n1,2\n", "", `"a." could be "a+" or "a-"`},

		"spaces in one column":  {city, "New York\nNew York\nLos Angeles\n", "[1][1][NaN]", ""},
		"pipes in one column":   {city, "city\nA|B\nA|B\n", "[0][0]", ""},
		"trained with spaces":   {spaced, "New York\nNew York\n", "[0][0]", ""},
		"as it was trained":     {spaced, "York a\nYork b\n", "[1][1]", ""},
		"separators alone":      {city, ", ,\n", "", "empty"},
		"header splits it":      {city, "n|city\n1|York\n", "[2]", ""},
		"data above the header": {withID, "1.5,2\nx,y,class\n3,4,0\n5,6,1\n", "", "line 1 looks like data"},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := scan(c.text, mustRead(t, c.training, Options{}).Schema(), false)
			if c.wantErr != "" {
				wantError(t, err, c.wantErr)
			} else if got != c.want || err != nil {
				t.Errorf("got %s and error %v, want %s", got, err, c.want)
			}
		})
	}
}

func TestOptionsFindRewrittenNames(t *testing.T) {
	const text = "X3,kind..text.,v\n1,a,5\n2,b,6\n"
	table := mustRead(t, text, Options{Label: "kind (text)", Ignore: []string{"3"}})
	if table.Label != "kind..text." || table.Columns[0].Name != "X3" {
		t.Errorf("got the label %q and the input %q", table.Label, table.Columns[0].Name)
	}
}

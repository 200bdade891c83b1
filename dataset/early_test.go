package dataset

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// A trickle gives a line of its text at each read.
type trickle struct {
	rest  string
	lines int
}

func (r *trickle) Read(p []byte) (int, error) {
	if r.rest == "" {
		return 0, io.EOF
	}
	line, _, _ := strings.Cut(r.rest, "\n")
	n := copy(p, r.rest[:min(len(line)+1, len(r.rest))])
	r.rest, r.lines = r.rest[n:], r.lines+1
	return n, nil
}

// scanSlowly is like scan, and also returns how many lines had been read at each row.
func scanSlowly(text string, s Schema) (rows string, at []int, notices []string, err error) {
	r := &trickle{rest: text}
	sc, err := NewScannerWith(r, s, ScanOptions{BeforeWait: func() error { return nil }})
	if err != nil {
		return "", nil, nil, err
	}
	for sc.Scan() {
		rows, at = rows+fmt.Sprint(sc.Row()), append(at, r.lines)
	}
	return rows, at, sc.Notices(), sc.Err()
}

func checkSlowAsFast(t *testing.T, text string, s Schema) (at []int) {
	t.Helper()
	want, wantNotices, wantErr := scan(text, s, false)
	got, at, notices, err := scanSlowly(text, s)
	if got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && fmt.Sprint(notices) != fmt.Sprint(wantNotices) {
		t.Errorf("%.100q: got %.100s, %q and error %v, want %.100s, %q and error %v", text, got, notices, err, want, wantNotices, wantErr)
	}
	return at
}

func TestEverySpellingIsTheSameOnASlowPipe(t *testing.T) {
	for _, text := range spellings() {
		for _, training := range []string{plain, text} {
			checkSlowAsFast(t, text, mustRead(t, training, Options{}).Schema())
		}
	}
	long := lines("size,colour", 3000, func(i int) string { return fmt.Sprintf("%d.25,%s", i, []string{"red", "maroon"}[i%2]) })
	for i, line := range checkSlowAsFast(t, long, mustRead(t, plain, Options{}).Schema()) {
		if line != i+2 {
			t.Fatalf("row %d came after line %d", i+1, line)
		}
	}
}

const (
	isoDates      = "d,y\n2024-01-30,a\n2024-01-31,b\n"
	americanDates = "d,y\n01/30/2024,a\n01/31/2024,b\n"
)

func TestSlowRowsWaitOnlyForWhatTheyNeed(t *testing.T) {
	for name, c := range map[string]struct{ training, text, at string }{
		"header":          {plain, "size,colour\n1.234,red\n\n,\n2,blue\n", "[2 4 5]"},
		"no header":       {plain, "1,red\n2,blue\n", "[1 2]"},
		"title":           {plain, "# made by\n# a program\nSales\nof May\nsize,colour\n1,red\n2,red\n", "[6 7]"},
		"row names":       {plain, "size,colour\n1,5,red\n2,6,red\n3,7,red\n", "[3 3 4]"},
		"line break":      {plain, "size,colour,note\n1,red,x\n2,red,\"a\nb\nc\"\n3,red,x\n", "[2 5 6]"},
		"another mark":    {plain, "size\tcolour\n1\tred\n1,5\tred\n2,125\tred\n", "[2 3 4]"},
		"unsettled mark":  {plain, "size;colour\n1;red\n1,234;red\n2;red\n1,5;red\n", "[2 5 5 5]"},
		"trained order":   {americanDates, "d\n01/02/2024\n03/04/2024\n", "[2 3]"},
		"another order":   {americanDates, "d\n01/01/2024\n31/01/2024\n01/02/2024\n", "[2 3 4]"},
		"unsettled order": {isoDates, "d\n01/02/2024\n31/01/2024\n", "[3 3]"},
		"bad row":         {plain, "size,colour\n1,red\nbig,red\n2,red\n", "[2]"},
	} {
		if at := fmt.Sprint(checkSlowAsFast(t, c.text, mustRead(t, c.training, Options{}).Schema())); at != c.at {
			t.Errorf("%s: the rows came after the lines %s, want %s", name, at, c.at)
		}
	}
}

func TestSlowErrorsComeAtOnce(t *testing.T) {
	for text, want := range map[string]string{"size,kind\n1,a\n": `needs: "colour"`, "size,colour\nbig,red\n": "not a number"} {
		r := &trickle{rest: text + "1,red\n"}
		s, err := NewScannerWith(r, mustRead(t, plain, Options{}).Schema(), ScanOptions{BeforeWait: func() error { return nil }})
		if err == nil && !s.Scan() {
			err = s.Err()
		}
		if wantError(t, err, want); r.lines != 2 {
			t.Errorf("%q: the error came after line %d", text, r.lines)
		}
	}
}

func TestAMisreadSlowRowIsAnError(t *testing.T) {
	for _, c := range [][2]string{
		{americanDates, "d\n01/02/2024\n31/01/2024\n"},
		{plain, "size,colour\n\"1,234\",red\n\"1,5\",red\n"},
		{plain, "size,colour,other\n\"1,234\",red,1\n2,red,\"1,5\"\n"},
	} {
		_, _, _, err := scanSlowly(c[1], mustRead(t, c[0], Options{}).Schema())
		wantError(t, err, "row 1 was answered as it arrived")
	}
}

// FuzzSlowScanner checks that a slow pipe gives the rows of a file, or else an error.
func FuzzSlowScanner(f *testing.F) {
	for _, text := range spellings() {
		f.Add(text)
	}
	schema := mustRead(f, plain, Options{}).Schema()
	f.Fuzz(func(t *testing.T, text string) {
		want, _, wantErr := scan(text, schema, false)
		if got, _, _, err := scanSlowly(text, schema); err == nil && (got != want || wantErr != nil) {
			t.Errorf("got %s, want %s and error %v", got, want, wantErr)
		}
	})
}

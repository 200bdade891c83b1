package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// cellsOf returns a table whose first column, v, has the given cells.
func cellsOf(cells ...string) string {
	return withColumn("v", len(cells), func(i int) any { return strconv.Quote(cells[i]) })
}

func times(n int, cells ...string) []string { return slices.Repeat(cells, n) }

// series returns n cells, each made from a different number.
func series(n int, format string) (cells []string) {
	for i := range n {
		cells = append(cells, fmt.Sprintf(format, 100+7*i))
	}
	return cells
}

func TestSpellingsInTraining(t *testing.T) {
	for name, c := range map[string]struct {
		cells        []string
		want, notice string
	}{
		"codes":             {times(20, "3.1", "3.10", "007", "7", "01234"), "007 01234 3.1 3.10 7", "count as different"},
		"a rare code":       {append(times(50, "3.1"), "3.10"), "3.1 3.10", `both "3.1" and "3.10"`},
		"joined files":      {append(times(20, "1.0", "2.0"), times(30, "1", "2")...), "1 2", `"1.0" counts as "1", with 1 other`},
		"stray case":        {append(times(50, "Biscoe"), "BISCOE", "biscoe"), "Biscoe", `"BISCOE" counts as "Biscoe"`},
		"stray comes first": {append(times(1, "new_york"), times(50, "New York")...), "New York", "counts as"},
		"common cases":      {times(20, "a", "A"), "A a", ""},
		"a rarer letter":    {append(times(200, "a"), times(10, "A")...), "A a", ""},
		"a stray letter":    {append(times(200, "a"), "A"), "a", "counts as"},
		"no one to join":    {append(times(20, "Ab", "AB"), "ab"), "AB Ab ab", "count as different"},
		"None is a word":    {times(20, "None", "3"), "3 None", ""},
	} {
		t.Run(name, func(t *testing.T) {
			cells := append(c.cells, times(100, "~")...)
			want := c.want + " ~"
			input := mustRead(t, cellsOf(cells...), Options{})
			label := mustRead(t, cellsOf(cells...), Options{Label: "v"})
			memory, err := FromRows(make([]float32, len(cells)), 1, cells)
			if err != nil {
				t.Fatal(err)
			}
			for _, names := range [][]string{input.Columns[0].Categories, label.Classes, memory.Classes} {
				if got := strings.Join(names, " "); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
			v := NewVocabulary(label.Classes)
			for i, cell := range cells {
				if found := v.Find(cell); found != label.Labels[i] || found != int(input.Columns[0].Codes[i]) {
					t.Fatalf("%q is not found as it was in training", cell)
				}
			}
			wantNotice(t, input.Notices, c.notice)
			wantNotice(t, label.Notices, c.notice)
		})
	}
}

func TestNumbersKeepTheirSpellingWhenTextComesLate(t *testing.T) {
	for _, numbers := range [][]string{
		{"01234", "7", "-0", "3.1", "3.10", "2.", ".5", "1e3", "+4"},
		{"1.50", "2.25", "3.125", "4", "5.5", "-0.10", "06.00", "7.000"},
		{"$5", "12%", "1,000.5", "12345678901234567890", "0.10000000000000001"},
		{"1,50", "2,25", "3"},
		{"09:00", "9:30 PM"},
	} {
		cells := slices.Concat(times(3000, numbers...), times(3000, "K1A"))
		text := lines("v;y", len(cells), func(i int) string { return fmt.Sprint(cells[i], ";", i%2) })
		c := mustRead(t, text, Options{}).Columns[0]
		for i, cell := range cells {
			if got := c.Categories[c.Codes[i]]; got != cell {
				t.Fatalf("row %d: got %q, want %q", i, got, cell)
			}
		}
	}
}

func TestSpellingsOfMeasurementsAreNotKept(t *testing.T) {
	b := newBuilder("v", 0, nil, point, &Options{})
	for i, cell := range series(20*manyValues, "+%d") {
		b.add(cell, i)
	}
	if n := len(b.spelling.rows); n > 2*manyValues {
		t.Errorf("%d cells are kept", n)
	}
}

func TestClassesOfOneValueAreSorted(t *testing.T) {
	table := mustRead(t, cellsOf(times(9, "10", "3.10", "3.1", "3.2")...), Options{Label: "v"})
	if got := fmt.Sprint(table.Classes, table.Labels[:4]); got != "[3.1 3.10 3.2 10] [3 1 0 2]" {
		t.Errorf("got %s", got)
	}
}

func TestPaddedNumbersGetANotice(t *testing.T) {
	wantNotice(t, mustRead(t, cellsOf("90210", "01234"), Options{}).Notices, `"01234" are codes, list it in Options.Categories`)
}

func TestAccountingNumbers(t *testing.T) {
	for cell, want := range map[string]float64{"$(1,396.58)": -1396.58, "($5)": -5, "(5)": -5, "(12%)": -.12, "(5) €": -5, "$ -": 0, "0.88-": -.88} {
		if got, ok := point.parse(cell); !ok || got != want {
			t.Errorf("parse(%q) = %v, %v, want %v", cell, got, ok, want)
		}
	}
	for _, cell := range []string{"(5", "5)", "(-5)", "-(5)", "()", "$", "5-"} {
		if got, ok := point.parse(cell); ok {
			t.Errorf("parse(%q) = %v, want no number", cell, got)
		}
	}
}

func TestNoneIsAMissingNumber(t *testing.T) {
	text := cellsOf("1.5", "None", "2", "None", "None")
	table := mustRead(t, text, Options{})
	if got := fmt.Sprint(table.Columns[0].Numbers); got != "[1.5 NaN 2 NaN NaN]" {
		t.Errorf("got %s", got)
	}
	wantNotice(t, table.Notices, "3 missing values")
	if got, _, err := scan("v,x\nNone,1\n", table.Schema(), false); got != "[NaN 1]" || err != nil {
		t.Errorf("got %s and error %v", got, err)
	}
	_, err := Read(strings.NewReader(cellsOf("1", "None", "2", "oops")), Options{})
	wantError(t, err, `"oops" is not a number`)
}

func TestNotMissing(t *testing.T) {
	const text = "from,x,to\nEU,1,NA\nNA,NA,EU\nAS,3,AS\nAS,4,null\n"
	notices := mustRead(t, text, Options{}).Notices
	wantNotice(t, notices, `"NA" on line 2 counts as missing, so if it is a class, list it in Options.NotMissing`)
	wantNotice(t, notices, `in "from", "NA" on line 3 counts as missing`)

	table := mustRead(t, text, Options{NotMissing: []string{"NA"}})
	if got, want := contents(table), "[AS EU NA] [1 2 0] [1 NaN 3] [AS EU NA] [2 1 0]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _, err := scan(text, table.Schema(), true); got != "[1 1]NA[2 NaN]EU[0 3]AS[0 4]" || err != nil {
		t.Errorf("got %s and error %v", got, err)
	}
	_, err := Read(strings.NewReader("x,to\n1,NA\n2,EU\n"), Options{})
	wantError(t, err, "Options.NotMissing")
	_, err = Read(strings.NewReader(text), Options{NotMissing: []string{"to"}})
	wantError(t, err, `such as NA, not "to"`)
}

func TestUnreadNumbersAreNotIdentifiers(t *testing.T) {
	for blamed, cells := range map[string][]string{
		"=100":                  slices.Concat(series(30, "%d"), series(10, "=%d")),
		"100 or so":             slices.Concat(series(3000, "%d"), series(1500, "%d or so")),
		"about 100":             slices.Concat(series(30, "%d.5"), series(10, "about %d")),
		"<100.5":                slices.Concat(series(10, "%d"), series(30, "<%d.5")),
		"100 kg":                series(30, "%d kg"),
		"CHF 100.50":            series(30, "CHF %d.50"),
		"2100-01-31 10:00 CEST": series(30, "2%d-01-31 10:00 CEST"),
		"unknown":               slices.Concat(times(5000, ""), times(1, "unknown"), series(30, "2%d-01-31")),
	} {
		_, err := Read(strings.NewReader(cellsOf(cells...)), Options{})
		wantError(t, err, fmt.Sprintf("line %d, column \"v\": %q is not a", slices.Index(cells, blamed)+2, blamed))
	}
	for _, cells := range [][]string{
		series(30, "P%d"), series(30, "%dA"), series(30, "555-%d"), series(30, "%d Main Street"), series(30, "E%d.9"),
		slices.Concat(series(30, "%d"), series(10, "A/5 %d")),
	} {
		wantNotice(t, mustRead(t, cellsOf(cells...), Options{}).Notices, "like an identifier")
	}
}

func TestMessagesUseSpell(t *testing.T) {
	o := Options{Spell: func(field, value string) string { return "<" + field + value + ">" }}
	wantNotice(t, mustRead(t, cellsOf(series(30, "P%d")...), o).Notices, "list it in <Keep>")
	_, err := Read(strings.NewReader("x;y\n1.234;a\n2.345;b\n"), o)
	wantError(t, err, "<Decimalcomma>")
}

func sameNumbers(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) })
}

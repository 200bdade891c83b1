package dataset

import (
	"fmt"
	"math/rand"
	"strings"
	"testing"
	"testing/quick"
)

// lines joins n lines made by line, below a header.
func lines(header string, n int, line func(i int) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// withColumn returns a table of a column with the given name and cells, a
// plain measurement x and a label y.
func withColumn(name string, rows int, cell func(i int) any) string {
	return lines(name+",x,y", rows, func(i int) string { return fmt.Sprintf("%v,%d.5,%c", cell(i), i%7, 'a'+i%2) })
}

func mustRead(t testing.TB, text string, o Options) *Table {
	t.Helper()
	table, err := Read(strings.NewReader(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// contents prints a table's values and labels, without its names.
func contents(t *Table) string {
	var parts []any
	for _, c := range t.Columns {
		if c.Codes != nil {
			parts = append(parts, c.Categories, c.Codes)
		} else {
			parts = append(parts, c.Numbers)
		}
	}
	return fmt.Sprint(append(parts, t.Classes, t.Labels)...)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, part)
	}
}

func wantNotice(t *testing.T, notices []string, part string) {
	t.Helper()
	if all := strings.Join(notices, "\n"); !strings.Contains(all, part) {
		t.Errorf("no notice has %q:\n%s", part, all)
	}
}

func checkProperty(t *testing.T, property any) {
	t.Helper()
	if err := quick.Check(property, &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

package dataset

import (
	"fmt"
	"strconv"
	"strings"
)

// quote makes text from a file short and safe enough for a one-line message.
func quote(s string) string {
	const most = 60
	if short := fmt.Sprintf("%.*s", most, s); short != s {
		s = short + "..."
	}
	return strconv.Quote(s)
}

// list quotes the first few names.
func list(names []string) string {
	const most = 8
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

func plural(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// A tally counts rows of some kind and remembers the first.
type tally struct {
	count int
	line  int
	cell  string
}

// merge adds the rows of a later tally.
func (t *tally) merge(later tally) {
	if t.count == 0 {
		*t = later
	} else {
		t.count += later.count
	}
}

func (t *tally) add(line int, cell string) {
	if t.count++; t.count == 1 {
		t.line, t.cell = line, strings.Clone(cell)
	}
}

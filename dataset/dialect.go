package dataset

import (
	"slices"
	"strings"
)

// A dialect says how a file's cells are separated.
type dialect struct {
	separator byte // a space stands for any run of spaces and tabs
	framed    bool // lines also start and end with the separator, as in Markdown
}

// dialects lists them all, in the order in which they are tried.
var dialects = []dialect{{',', false}, {';', false}, {'\t', false}, {'|', false}, {'|', true}, {' ', false}}

// occursInText reports whether the separator is one that writers leave
// unquoted in the cells of other dialects.
func (d dialect) occursInText() bool { return d.separator == '|' || d.separator == ' ' }

// cellEnd returns the index of the first separator in line, or else its length.
func (d dialect) cellEnd(line string) int {
	if d.separator == ' ' {
		for i := range len(line) {
			if line[i] == ' ' || line[i] == '\t' {
				return i
			}
		}
	} else if i := strings.IndexByte(line, d.separator); i >= 0 {
		return i
	}
	return len(line)
}

// trimPadding removes the white space before a cell.
func (d dialect) trimPadding(line string) string {
	for line != "" && (line[0] == ' ' || line[0] == '\t' && d.separator != '\t') {
		line = line[1:]
	}
	return line
}

// trimMargins removes what would be taken for a cell at either end of a line.
// The first line may be a header written as a comment, as NumPy does it.
func (d dialect) trimMargins(line string, first bool) string {
	switch {
	case d.separator == ' ':
		if first {
			line = strings.TrimPrefix(line, "# ")
		}
		return strings.TrimSpace(line)
	case d.framed:
		if t := strings.TrimSpace(line); len(t) > 1 && t[0] == d.separator && t[len(t)-1] == d.separator {
			return t[1 : len(t)-1]
		}
	}
	return line
}

// isDecoration reports whether a line belongs to a table drawn with pipes or spaces without
// being a row: a rule, or the count with which psql ends.
func (d dialect) isDecoration(line string) bool {
	if strings.Trim(line, "-=+:| ") == "" {
		return strings.Contains(line, "---") || strings.Contains(line, "===") || line[0] == '|' && strings.Contains(line, "--")
	}
	return line[0] == '(' && (strings.HasSuffix(line, " rows)") || line == "(1 row)")
}

// A trial is the head of a file as one dialect splits it.
type trial struct {
	dialect
	rows    sample
	regular int // the well-quoted rows of the usual width, unless that is 1
}

// chooseDialect returns the choice that splits the head best from the given
// line on, or the first if none splits it.
func (h head) chooseDialect(choices []dialect, firstLine int) (dialect, sample) {
	var best trial
	for i, d := range choices {
		if i > 0 && strings.IndexByte(h.text, d.separator) < 0 {
			continue
		}
		t := trial{dialect: d, rows: h.sample(d, firstLine)}
		if width, _ := t.rows.usualWidth(); width > 1 {
			t.regular = count(t.rows, func(r record) bool { return len(r.cells) == width && !r.misquoted })
		}
		if i == 0 || t.beats(best) {
			best = t
		}
	}
	return best.dialect, best.rows
}

// beats reports whether t is better than a trial that comes earlier in
// [dialects]. More regular rows win, and commas lose a tie because they also
// occur in numbers. Pipes and spaces need more in their favour.
func (t trial) beats(earlier trial) bool {
	switch {
	case t.regular == 0 || t.regular < earlier.regular:
		return false
	case !t.occursInText() || t.separator == earlier.separator:
		return true
	case !t.splitsMostRows():
		return false
	case t.separator == '|' && t.regular > earlier.regular:
		return true
	case !earlier.splitsMostRows():
		return !earlier.rows.isOneQuantityPerLine()
	}
	// Both split the rows, which is no tie if the commas are all inside numbers.
	cells := t.rows.cells()
	return earlier.separator == ',' &&
		!slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, ",") && !isQuantity(cell) }) &&
		count(cells, isQuantity) > count(earlier.rows.cells(), isQuantity)
}

func (t trial) splitsMostRows() bool { return 2*t.regular > len(t.rows) }

// isOneQuantityPerLine reports whether each line below the first holds just
// one number or date, which may have spaces in it.
func (s sample) isOneQuantityPerLine() bool {
	return len(s) > 1 && !slices.ContainsFunc(s[1:], func(r record) bool {
		return len(r.cells) > 1 || !IsMissing(r.cells[0]) && !isQuantity(r.cells[0])
	})
}

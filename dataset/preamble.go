package dataset

import (
	"slices"
	"strconv"
	"strings"
)

// Above a table there may be comments, a title or a count of its columns.

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") || strings.HasPrefix(line, "//")
}

// cutComments returns the lines at the top of text that are blank or start as
// comments do, trimmed, and the text below them.
func cutComments(text string) (comments []string, below string) {
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		if line = strings.TrimSpace(line); line != "" && !isComment(line) {
			break
		}
		comments, text = append(comments, line), rest
	}
	return comments, text
}

// skipComments takes the lines above the sample, and moves its start up to
// include those that are part of the table after all.
func (s *source) skipComments(comments []string) {
	skipped := len(comments)
	if len(s.sample) > 0 && skipped > 0 {
		skipped = s.countComments(comments)
	}
	if skipped < len(comments) {
		s.firstLine = skipped + 1
		s.sample = s.head.sample(s.dialect, s.firstLine)
	}
	if !isBlank(comments[:skipped]) && len(s.sample) > 0 {
		s.notef("the comments above line %d are skipped", s.sample[0].line)
	}
}

// countComments returns how many of the lines are not part of the table. Unless
// a header follows them, the last may be rows such as "#f00,1,a", or a header
// such as "# of rooms,price". They then have the width of the table.
func (s *source) countComments(lines []string) int {
	below := s.sample.weighFirstRow()
	if below.words > 0 || below.isNumberedHeader() {
		return len(lines)
	}
	n := len(lines)
	for i, line := range slices.Backward(lines) {
		row := head{line, true}.sample(s.dialect, 1)
		if len(row) == 0 {
			continue
		}
		if len(row[0].cells) != s.fullWidth {
			break
		}
		if afterMark := strings.TrimLeft(line, "#%/"); afterMark == "" || afterMark[0] == ' ' {
			// Of the lines that read as prose, only the last can be the header.
			if n == len(lines) && !below.isPlainHeader() && append(row, s.sample...).weighFirstRow().isPlainHeader() {
				n = i
			}
			break
		}
		n = i
	}
	return n
}

// skipDimension skips the count of inputs with which a file of SOM_PAK starts,
// and the comments that follow it. Its rows may end in a label.
func (s *source) skipDimension() {
	if s.separator != ' ' || len(s.sample[0].cells) != 1 {
		return
	}
	first := s.sample[0]
	inputs, _ := strconv.Atoi(first.cells[0])
	comments := slices.IndexFunc(s.sample[1:], func(r record) bool { return !isComment(r.cells[0]) })
	if comments >= 0 && (s.fullWidth == inputs || s.fullWidth == inputs+1) {
		s.notef("line %d is skipped, as it only counts the columns", first.line)
		s.sample = s.sample[1+comments:]
		s.firstLine = s.sample[0].line
	}
}

// findData returns a record of a supposed title that looks like the rows of
// the table: several cells with no gaps, most of them numbers or its values.
func (s sample) findData(rows sample) (record, bool) {
	known := setOf(rows.cells())
	for _, r := range s {
		cells := r.cells[:count(r.cells, isFilled)]
		if len(cells) > 1 && !slices.Contains(cells, "") && mostly(cells, func(cell string) bool { return known[cell] || isQuantity(cell) }) {
			return r, true
		}
	}
	return record{}, false
}

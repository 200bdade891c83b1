package dataset

import (
	"fmt"
	"slices"
)

// Notices says how the file was understood and what was unusual in the rows so
// far, one line each.
func (s *Scanner) Notices() []string {
	notices := slices.Clone(s.src.notices)
	for j, tallies := range s.flawed {
		for f, t := range tallies {
			if t.count == 0 {
				continue
			}
			in := &s.inputs[j]
			what := in.describe(flaw(f))
			if flaw(f) == unknownFlaw {
				what += " and taken as missing"
			}
			notices = append(notices, fmt.Sprintf("%s has %s %s, the first being %s on line %d", quote(in.Name), plural(t.count, "value"), what, quote(t.cell), t.line))
		}
	}
	if s.empty.count > 0 {
		notices = append(notices, fmt.Sprintf("every input is missing in %s, the first on line %d", plural(s.empty.count, "row"), s.empty.line))
	}
	if err := s.totals(); err != nil && s.label < 0 {
		notices = append(notices, err.Error())
	}
	return notices
}

// note brings the notices up to date with the first rows of a conversion.
func (s *Scanner) note(c *conversion, rows int) {
	for ; c.noted < len(c.oddities) && int(c.oddities[c.noted].row) < rows; c.noted++ {
		o := c.oddities[c.noted]
		switch t, line := &s.flawed[o.input][o.flaw], c.lines[o.row]; {
		case o.flaw == 0:
			s.empty.add(line, "")
		case t.count == 0:
			t.add(line, c.cell(int(o.row), s.inputs[o.input].position))
		default:
			t.count++
		}
	}
	if rows == c.rows() {
		s.tab.join(&c.tab)
	}
	from := c.runOnsNoted
	for c.runOnsNoted < len(c.runOns) && c.runOns[c.runOnsNoted].from <= c.lines[rows-1] {
		c.runOnsNoted++
	}
	s.src.noteRunOns(c.runOns[from:c.runOnsNoted])
}

// describe says what a value with a flaw is.
func (in *input) describe(f flaw) string {
	switch {
	case f == unknownFlaw:
		return "not seen in training"
	case f == missingFlaw:
		return "missing, as none was in training"
	case in.kind != numberKind:
		return "far outside the training range"
	}
	return fmt.Sprintf("far outside the training range of %.7g to %.7g", in.Range.Least, in.Range.Greatest)
}

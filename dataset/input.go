package dataset

import (
	"cmp"
	"math"
)

// An input converts the cells of one field.
type input struct {
	Field
	notation
	position   int         // in the file
	place      int         // in a row
	categories *Vocabulary // nil for a numeric field
	byValue    bool        // a number is in the categories as formatNumber spells it
}

// inputsOf returns an input, in the notation of training, for each field that is used, and the places of the others.
func inputsOf(s Schema) (inputs []input, unused []int) {
	notations := s.Layout.notations()
	for j, f := range s.Fields {
		if f.Unused {
			unused = append(unused, j)
			continue
		}
		in := input{Field: f, notation: notations[f.Name], place: j}
		in.kind, in.mark = cmp.Or(in.kind, numberKind), decimalMarks[s.Layout.Decimal]
		if f.Categories != nil {
			in.categories, in.byValue = NewVocabulary(f.Categories), s.Layout.Separator != "" && !s.Layout.Verbatim
		}
		inputs = append(inputs, in)
	}
	return inputs, unused
}

func namesOf(inputs []input) (names []string) {
	for _, in := range inputs {
		names = append(names, in.Name)
	}
	return names
}

func (in *input) holdsNumbers() bool { return in.categories == nil && in.kind == numberKind }

// convert returns a cell in the form of [Scanner.Row]. Only a numeric field can refuse one.
func (in *input) convert(cell string) (v float64, ok bool) {
	if in.categories != nil {
		if in.byValue {
			cell = in.respell(cell)
		}
		return in.categories.Value(cell), true
	}
	if v, ok := in.parse(cell); ok {
		return v, true
	}
	return math.NaN(), isMissingNumber(cell)
}

// respell writes a number as a layout that is not verbatim has it among its categories.
func (in *input) respell(cell string) string {
	if in.categories.exact.find(cell) < 0 {
		if v, ok := in.parse(cell); ok {
			return formatNumber(v)
		}
	}
	return cell
}

// adoptOrder prefers the order of day and month that a sample shows to that of
// training, and reports whether they differ.
func (in *input) adoptOrder(s sample) bool {
	if in.categories != nil || in.kind != dateKind {
		return false
	}
	trained := in.order
	in.order = cmp.Or(orderOf(s.column(in.position)), trained)
	return in.order != trained
}

package dataset

import (
	"math"
	"strings"
	"unicode/utf8"
)

// Newcomers collects the categories that a schema's fields lack. Spellings of one [Key] are one category.
type Newcomers struct {
	fields []Field
	names  [][]string
	places map[newcomer]int // in names
	room   int              // in bytes
}

type newcomer struct {
	field int
	key   string
}

// NewNewcomers returns an empty collection. It keeps each field within
// [MaxCategories], and the names of all categories, old and new, within that many bytes.
func NewNewcomers(s Schema, nameBytes int) *Newcomers {
	n := &Newcomers{s.Fields, make([][]string, len(s.Fields)), map[newcomer]int{}, nameBytes}
	for _, f := range s.Fields {
		for _, name := range f.Categories {
			n.room -= len(name) + namePunctuation
		}
	}
	return n
}

const namePunctuation = 5 // bytes around a name in a model file

// Code takes a text that a field's [Vocabulary] does not find, and returns the index that it would have if
// [Newcomers.Names] followed the field's categories. It returns NaN for a missing value, and when there is no room.
func (n *Newcomers) Code(field int, text string) float64 {
	if text = strings.TrimSpace(text); IsMissing(text) || n.fields[field].Unused || !utf8.ValidString(text) {
		return math.NaN()
	}
	known, names := len(n.fields[field].Categories), n.names[field]
	place, found := n.places[newcomer{field, Key(text)}]
	switch {
	case !found && (known+len(names) == MaxCategories || len(text)+namePunctuation > n.room):
		return math.NaN()
	case !found:
		text, place = strings.Clone(text), len(names)
		n.names[field], n.places[newcomer{field, Key(text)}] = append(names, text), place
		n.room -= len(text) + namePunctuation
	case len(text) < len(names[place]) || len(text) == len(names[place]) && text < names[place]:
		names[place] = strings.Clone(text)
	}
	return float64(known + place)
}

// Names returns the new categories of each field, in the order of their arrival, and each in its shortest spelling.
func (n *Newcomers) Names() [][]string { return n.names }

// Admit gives the unknown categories of the current row their codes among the
// newcomers, in [Scanner.Row]. The scanner's notices then say nothing of them.
func (s *Scanner) Admit(n *Newcomers) {
	for j := range s.inputs {
		in := &s.inputs[j]
		if in.categories == nil || !IsUnknown(s.row[in.place]) {
			continue
		}
		cell := s.current.cell(s.next-1, in.position)
		if in.byValue {
			cell = in.respell(cell)
		}
		if s.row[in.place] = n.Code(in.place, cell); !math.IsNaN(s.row[in.place]) {
			s.flawed[j][unknownFlaw].count--
		}
	}
}

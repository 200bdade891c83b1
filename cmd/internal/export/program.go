package export

import (
	"cmp"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// A listing is what both templates print.
type listing struct {
	*program.Program
	Name       string
	Classes    []string
	Categories []category // sorted, for binary search
	MaxInput   float64
}

type category struct {
	Column int // among the text columns
	Name   string
	Code   int
}

func newListing(m *pith.Model, name string) *listing {
	l := &listing{Program: program.New(m.Encoding(), m.Network()), Name: name, Classes: m.Classes(), MaxInput: encode.MaxInput}
	for column, f := range l.Texts {
		for code, name := range f.Categories {
			l.Categories = append(l.Categories, category{column, name, code})
		}
	}
	slices.SortFunc(l.Categories, func(a, b category) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Name, b.Name))
	})
	return l
}

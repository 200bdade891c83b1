package export

import (
	"github.com/pith/pith"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// A listing is what both templates print.
type listing struct {
	*program.Program
	Name     string
	Classes  []string // none for a number
	Target   encode.Target
	MaxInput float64
	lookup
}

func newListing(m *pith.Model, name string) *listing {
	p := program.New(m.Encoding(), m.Network())
	return &listing{p, name, m.Classes(), m.Target(), encode.MaxInput, newLookup(p.Texts)}
}

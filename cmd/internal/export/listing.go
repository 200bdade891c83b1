package export

import (
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
	"github.com/pith/pith/net"
)

// A listing is what the templates of the float exports print.
type listing struct {
	*program.Program
	Name     string
	Intake   *intake
	MaxInput float64
	lookup
	Stream *stream // nil for a table

	Classes []string // none for a number
	Target  target
}

type target struct {
	encode.Target
	precision
}

// newListing describes an encoding, and the network that follows it, if any.
func newListing(encoding *encode.Encoding, network net.Network, name string) *listing {
	p := program.New(encoding, network)
	in, read := newIntake(p), slices.Clone(p.Texts)
	for column := range read {
		if !in.readsText(column) {
			read[column].Categories = nil
		}
	}
	return &listing{Program: p, Name: name, Intake: in, MaxInput: encode.MaxInput, lookup: newLookup(read)}
}

// Body returns the steps, without the last if that only turns the scores of classes into probabilities.
func (l *listing) Body() []program.Step {
	if len(l.Classes) > 0 {
		return l.Steps[:len(l.Steps)-1]
	}
	return l.Steps
}

func modelListing(m *pith.Model, name string) *listing {
	l := newListing(m.Encoding(), m.Network(), name)
	if l.Classes = m.Classes(); m.Numeric() {
		loss := targetLoss(m.Target())
		l.Target = target{m.Target(), precision{Wide: loss > harmlessTargetLoss}}
		if loss > spoilingLoss {
			l.Intake.Needs64 = append(l.Intake.Needs64, m.Encoding().Schema().Label)
		}
	}
	l.Stream = newStream(m.Sensor(), name, answerOf(l.Classes), false)
	return l
}

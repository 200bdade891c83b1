package fit

import (
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
)

// A design is the kind of model from which a search starts.
type design struct {
	layers int
	curves int  // for each column; 0 has plain inputs
	frugal bool // without the origins that are dear
}

// designs returns those to try, the slowest first, for a teacher that reads some origins.
func (t *terms) designs(f *fitter, reads []bool) []design {
	const (
		narrow, wide = 12, 128 // origins, and columns
		manyCurves   = 3
	)
	columns, shallow, deep := len(f.Table.Columns), design{layers: 1, curves: 1}, design{layers: 2, curves: 1}
	if len(t.origins(reads, false)) <= narrow && f.Table.Rows() >= smallTable {
		deep.curves = manyCurves
	}
	designs := []design{deep, shallow}
	switch {
	case columns > wide:
		designs = []design{{layers: 1}}
	case t.Quick || len(t.request.Hidden) > 0 || f.Table.Rows() < smallTable:
		designs = []design{shallow}
	}
	// What is dear goes all at once or not at all, often after much else has gone to pay for it.
	if !slices.Equal(t.origins(reads, true), t.origins(reads, false)) {
		frugal := designs[len(designs)-1]
		frugal.frugal = true
		designs = append(designs, frugal)
	}
	if columns <= wide || len(t.request.Hidden) > 1 {
		designs = append(designs, simplest)
	}
	return slices.Compact(designs)
}

// origins returns those of the origins that a teacher reads with which a search may start, or else all that fit the budget.
func (t *terms) origins(reads []bool, frugal bool) []int {
	const dearShare = 0.15 // of what the budget has to spare
	within := func(most int, reads []bool) (origins []int) {
		for origin, s := range t.stubs {
			if s.flash <= most && (reads == nil || reads[origin]) {
				origins = append(origins, origin)
			}
		}
		return origins
	}
	least := t.cheapest.flash
	if origins := within(least+max(int(dearShare*float64(t.Bytes-least)), least/2), reads); frugal && origins != nil {
		return origins
	}
	if origins := within(t.Bytes, reads); origins != nil {
		return origins
	}
	return within(t.Bytes, nil)
}

// start returns a pretrained model of some design, whose weights alone take about twice the budget.
func (s *search) start(d design) (Model, error) {
	const steps = 30 // of pretraining
	var encoding *encode.Encoding
	if d.curves == 0 {
		encoding = s.frame.Learn(s.engine, nil, encode.Robust)
	} else {
		encoding, _ = s.frame.LearnCurves(s.engine, d.curves, int(knotsLaw.of(float64(s.Table.Rows()))))
	}
	encoding = s.frame.IndicateCommonest(encoding.Unravel())
	var inputs []int
	byOrigin := encoding.InputsByOrigin()
	for _, origin := range s.origins(s.reads, d.frugal) {
		inputs = append(inputs, byOrigin[origin]...)
	}
	slices.Sort(inputs)
	encoding = encoding.Pick(inputs)

	q, hidden := s.request, s.request.Hidden
	if len(hidden) == 0 {
		hidden = slices.Repeat([]int{s.startingNeurons(len(inputs), d.layers)}, d.layers)
	}
	if d == simplest {
		hidden, q.Sigma = hidden[:1], q.Sigma[:min(len(q.Sigma), 1)]
	}
	stack, err := q.start(q.sim(style{steps: steps}, hidden), infomax.SOM{}).pretrain(s.ctx, s.engine, s.inputs(encoding), s.rng)
	if err != nil {
		return Model{}, err
	}
	return s.withHead(encoding, stack), nil
}

// simplest is the design that can become as small as a stub, whatever the user has asked for.
var simplest = design{frugal: true, layers: 1}

func (s *search) startingNeurons(inputs, layers int) int {
	const least, step = 16, 8
	outputs := s.size(0).outputs()
	most := neuronsLaw.of(float64(s.Table.Rows()) * float64(outputs*outputs))
	neurons := least
	for next := least + step; float64(next) <= most && float64(next*(inputs+outputs+(layers-1)*next))/2 < float64(s.Bytes); next += step {
		neurons = next
	}
	return neurons
}

// withHead completes some hidden layers to an untrained model, which is the same for any seed.
func (p *problem) withHead(encoding *encode.Encoding, stack net.Network) Model {
	size := p.size(0)
	head := infomax.Head(stack, size.head(), size.outputs(), newRand(0, 0))
	copy(head.Bias, p.logPriors)
	return Model{Encoding: encoding, Network: append(stack, head), Target: p.zScores}
}

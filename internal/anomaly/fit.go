package anomaly

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

const (
	defaultFalseAlarms = 0.01
	leastFalseAlarms   = 1e-4
	folds              = 5
	mostLearned        = 8192 // rows, for one reference
	alarmsToSee        = 10   // among the held-out rows, which fixes their share to within about a third
)

// CheckFalseAlarms reports whether a share of false alarms can be asked for. Zero stands for the default.
func CheckFalseAlarms(share float64) error {
	if share != 0 && !(share >= leastFalseAlarms && share <= 0.5) {
		return fmt.Errorf("the share of false alarms must be from %v to 0.5, such as 0.01 for 1%%, not %v", leastFalseAlarms, share)
	}
	return nil
}

// sampleSize is the most rows that a detector has a use for.
func sampleSize(falseAlarms float64) int {
	return max(mostLearned*folds/(folds-1), int(2*alarmsToSee/cmp.Or(falseAlarms, defaultFalseAlarms)))
}

// Fit learns what is normal from a valid table, of which some row has a value. It ignores any label, dates and counters.
func Fit(ctx context.Context, e *kernels.Engine, t *dataset.Table, falseAlarms float64) (*Detector, error) {
	return FitScaled(ctx, e, t, encode.NewFrame(t).Learn(e, nil, Scaling), falseAlarms)
}

// Scaling is the usual one of a detector's columns.
const Scaling = encode.Robust

// FitScaled is [Fit] for a caller that has learned the table's encoding, with an input for each number.
func FitScaled(ctx context.Context, e *kernels.Engine, t *dataset.Table, scaled *encode.Encoding, falseAlarms float64) (*Detector, error) {
	p, schema := outline(t, scaled.Parts(), falseAlarms)
	return p.fit(e, t, schema, func(e *kernels.Engine, r *Reference, x tensor.Matrix) error {
		winners, err := r.train(ctx, e, x, r.schedule(x.Rows))
		if err == nil {
			r.learnScatter(e, x, winners)
		}
		return err
	})
}

// outline returns parts that have their inputs and rules, and the schema of their rows.
func outline(t *dataset.Table, scaled encode.Parts, falseAlarms float64) (Parts, dataset.Schema) {
	p := Parts{Alarm: Alarm{FalseAlarms: cmp.Or(falseAlarms, defaultFalseAlarms)}}
	counters := t.Counters()
	isClock := func(field int) bool {
		return slices.Contains(counters, field) || slices.Contains(t.Layout.Dates, t.Columns[field].Name)
	}
	p.Inputs = slices.DeleteFunc(scaled.Inputs, func(in encode.Input) bool { return in.Kind == encode.MissingInput })
	for j, in := range p.Inputs {
		if isClock(in.Field) { // time goes on, and that is not unusual
			p.Inputs[j] = encode.Input{Kind: encode.NumberInput, Field: in.Field}
		}
	}
	p.Rules = slices.DeleteFunc(findRules(t, scaled.Schema, p.FalseAlarms), func(r Rule) bool { return isClock(r.Field) })
	return p, scaled.Schema
}

// fit completes an outline. It leaves it to its caller to learn a reference from the inputs of some rows.
func (p Parts) fit(e *kernels.Engine, t *dataset.Table, schema dataset.Schema, learn func(e *kernels.Engine, r *Reference, x tensor.Matrix) error) (*Detector, error) {
	encoding, err := newEncoding(schema, p.Inputs)
	if err != nil {
		return nil, err
	}
	s := newSample(e, t, sampleSize(p.FalseAlarms))
	return calibrate(e, s, p.FalseAlarms, func(e *kernels.Engine, rows [][]float64) (*Detector, error) {
		p := p
		if err := learn(e, &p.Reference, Encode(e, encoding, rows)); err != nil {
			return nil, err
		}
		return withMedians(e, encoding, p, rows), nil
	})
}

// Encode returns the inputs of some rows.
func Encode(e *kernels.Engine, encoding *encode.Encoding, rows [][]float64) tensor.Matrix {
	x := tensor.New(len(rows), encoding.Width())
	eachBlock(e, rows, encoding.NewEncoder, func(encoder *encode.Encoder, first, end int, values []float64) {
		encoder.Encode(x.RowRange(first, end), values)
	})
	return x
}

// eachBlock shares out some rows in blocks, with the values of each block one after another. Each worker has a tool of its own.
func eachBlock[T any](e *kernels.Engine, rows [][]float64, newTool func() *T, do func(tool *T, first, end int, values []float64)) {
	tools, values := make([]*T, e.Threads()), make([][]float64, e.Threads())
	e.Each(arith.CeilDiv(len(rows), BlockRows), func(block, worker int) {
		if tools[worker] == nil {
			tools[worker] = newTool()
		}
		first, end, joined := block*BlockRows, min((block+1)*BlockRows, len(rows)), values[worker][:0]
		for _, row := range rows[first:end] {
			joined = append(joined, row...)
		}
		values[worker] = joined
		do(tools[worker], first, end, joined)
	})
}

// withMedians completes a detector with the typical distances of its rows, as they are and with half their values hidden.
func withMedians(e *kernels.Engine, encoding *encode.Encoding, p Parts, rows [][]float64) *Detector {
	const enough, least, mostPower = 256, 1e-6, 8
	p.Near, p.Far = Typical{}, Typical{}
	d, rows := assemble(encoding, p), tensor.Elements(rows, tensor.Sample(len(rows), enough))
	medians := func(rows [][]float64) (near, far, visible float64) {
		nears, fars, shares := make([]float64, len(rows)), make([]float64, len(rows)), make([]float64, len(rows))
		d.each(e, rows, func(s *Scorer, i, measured int) {
			nears[i], fars[i] = s.distances(measured, rows[i])
			shares[i] = 1 - s.missingShare()
		})
		return max(quantile(nears, 0.5), p.leastTypical()), max(quantile(fars, 0.5), p.leastTypical()), max(quantile(shares, 0.5), least)
	}
	near, far, visible := medians(rows)
	halfNear, halfFar, halfVisible := medians(halfHidden(rows))
	typical := func(whole, half float64) Typical {
		power := 1.0
		if halfVisible < visible {
			power = max(1, min(mostPower, math.Log(half/whole)/math.Log(halfVisible/visible)))
		}
		return Typical{whole / math.Pow(visible, power), power}
	}
	d.parts.Near, d.parts.Far = typical(near, halfNear), typical(far, halfFar)
	return d
}

// halfHidden returns copies of rows, each without a random half of its values.
func halfHidden(rows [][]float64) (hidden [][]float64) {
	const patterns = 16 // since each costs a scorer time
	rng, fields := rand.New(rand.NewPCG(1, 1)), len(rows[0])
	for run := range slices.Chunk(rows, arith.CeilDiv(len(rows), patterns)) {
		gaps := rng.Perm(fields)[:fields/2]
		for _, row := range run {
			row = slices.Clone(row)
			for _, j := range gaps {
				row[j] = math.NaN()
			}
			hidden = append(hidden, row)
		}
	}
	return hidden
}

// each shares out some rows among scorers. It passes a row's number among all, and among those that its scorer has measured.
func (d *Detector) each(e *kernels.Engine, rows [][]float64, do func(s *Scorer, i, measured int)) {
	eachBlock(e, rows, d.NewScorer, func(s *Scorer, first, end int, values []float64) {
		s.Measure(values)
		for i := first; i < end; i++ {
			do(s, i, i-first)
		}
	})
}

package fit

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A fitter works on a problem, on one goroutine and the threads of its engine.
type fitter struct {
	*problem
	ctx      context.Context
	engine   *kernels.Engine
	rng      *rand.Rand
	progress *meter
	work     *atomic.Int64 // of all training so far, in multiplications
	aside    bool          // its networks are for measuring, and not for returning
}

// each does n tasks side by side, beginning them in order, as a part of the work that is left, and stops at the first
// error. Each has a fitter and random numbers of its own, so the threads change no result.
func (f *fitter) each(n int, part float64, task func(i int, f *fitter) error) error {
	ctx, cancel := context.WithCancelCause(f.ctx)
	defer cancel(nil)
	meters, seed := f.progress.split(part, n), f.rng.Uint64()
	f.engine.Once(n, n, kernels.InOrder(func(i, _ int) {
		own := &fitter{f.problem, ctx, kernels.NewEngine(max(1, f.engine.Threads()/n)), newRand(seed, i), &meters[i], f.work, true}
		if err := task(i, own); err != nil {
			cancel(err)
		}
		own.progress.report(Progress{Done: 1})
	}))
	return context.Cause(ctx)
}

// config returns how a student is to learn from that many rows.
func (f *fitter) config(s *student, rows int) net.Config {
	c := s.recipe.config(s, f.size(rows))
	c.Rand, c.ClassWeights = f.rng, f.classWeights
	return c
}

// finish trains a student, as the rest of the fitter's work.
func (f *fitter) finish(s *student, rows net.Source, c net.Config) error {
	f.progress.follow(&c, !f.aside, len(s.losses))
	report := c.Progress
	c.Progress = func(e net.Epoch) {
		f.countWork(s.network, rows.Rows())
		s.losses = append(s.losses, e.Loss)
		report(e)
	}
	if err := net.Train(f.ctx, f.engine, s.network, rows, c); err != nil {
		return err
	}
	f.progress.report(Progress{Done: 1})
	return nil
}

// test returns a model's answers to some rows of a frame.
func (f *fitter) test(m Model, frame *encode.Frame, rows []int) Test {
	const chunkValues = 1 << 16 // stay in the cache
	encoding, network := m.Coded()
	answers, predictor := tensor.New(len(rows), m.Network.Outputs()), net.NewPredictor(f.engine, network)
	var x tensor.Matrix
	for lo, size := 0, max(64, chunkValues/encoding.Width()); lo < len(rows); lo += size {
		hi := min(lo+size, len(rows))
		x.Resize(hi-lo, encoding.Width())
		frame.Fill(f.engine, x, encoding, rows[lo:hi])
		predictor.Predict(answers.RowRange(lo, hi), x)
	}
	return m.testOf(rows, answers)
}

// testOf returns the test in which the model's network gave those answers.
func (m Model) testOf(rows []int, answers tensor.Matrix) Test {
	if !m.numeric() {
		return Test{Rows: rows, Probabilities: answers}
	}
	values := make([]float64, len(rows))
	for i := range values {
		values[i] = m.Target.Decode(answers.Row(i)[0])
	}
	return Test{Rows: rows, Values: values}
}

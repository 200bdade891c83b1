package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// An Updater teaches a model new rows, some thousands at a time, on the calling goroutine.
type Updater struct {
	Model           // as it is so far
	RowsLearned int // by the model, updates included

	ctx          context.Context
	engine       *kernels.Engine
	rng          *rand.Rand
	classWeights []float32
	encoder      *encode.Encoder

	// New rows that have yet to be learned, with room for more, and the class or the target of each.
	waiting tensor.Matrix
	wanted  []float32
}

// NewUpdater starts from a copy of a model that has learned that many rows, with those weights of its classes or none.
func NewUpdater(ctx context.Context, m Model, rows int, classWeights []float32) *Updater {
	const leastRows, mostRows, mostValues = 64, 4096, 1 << 18 // to keep waiting
	m.Network = m.Network.Clone()
	u := &Updater{Model: m, RowsLearned: rows, ctx: ctx, engine: kernels.NewEngine(1), rng: newRand(uint64(rows), 0), classWeights: classWeights}
	u.encoder = m.Encoding.NewEncoder()
	u.waiting = tensor.New(max(leastRows, min(mostRows, mostValues/m.Encoding.Width())), m.Encoding.Width())
	return u
}

// Add takes a row, in the form that an encoder does, and its label: the index of its class, or its number.
func (u *Updater) Add(fields []float64, label float64) error {
	n := len(u.wanted)
	u.encoder.Encode(u.waiting.RowRange(n, n+1), fields)
	wanted := float32(label)
	if u.numeric() {
		wanted = u.Target.Encode(label)
	}
	if u.wanted = append(u.wanted, wanted); n+1 == u.waiting.Rows {
		return u.Flush()
	}
	return nil
}

func (m *Model) numeric() bool { return m.Target != encode.Target{} }

// Flush learns the rows that are waiting.
func (u *Updater) Flush() error {
	const rate, batch = 0.002, 32
	n := len(u.wanted)
	if n == 0 {
		return nil
	}
	config := net.Config{Epochs: 1, Batch: batch, Rand: u.rng, Rate: rate, Anneal: true}
	if err := net.Train(u.ctx, u.engine, u.Network, u.newRehearsal(), config); err != nil {
		return err
	}
	u.RowsLearned = min(u.RowsLearned, math.MaxInt32-n) + n // so that 32-bit devices can open the file
	u.wanted = u.wanted[:0]
	return nil
}

// A rehearsal is a [net.Source] of the waiting rows among made-up ones.
//
// Training on new rows alone would undo what a network knows. The made-up rows
// are labelled by the network as it was, and stand to the new ones as the earlier
// rows do. This is Robins's pseudo-rehearsal.
type rehearsal struct {
	*Updater
	teacher  *net.Predictor
	totals   []float64 // the running total of the waiting rows' weights
	newShare float64   // of all rows
	parts    int
	part     net.Data
	noise    []float32
}

func (u *Updater) newRehearsal() *rehearsal {
	const (
		views       = 15 // of each new row
		mostRows    = 1 << 17
		mostEarlier = 20_000 // a model that counted more would stop learning
		partRows    = 512
	)
	r := &rehearsal{Updater: u, teacher: net.NewPredictor(u.engine, u.Network.Clone())}
	var weight float64
	for _, wanted := range u.wanted {
		if class := int(wanted); len(u.classWeights) > 0 && u.classWeights[class] > 0 {
			weight += float64(u.classWeights[class])
		} else {
			weight++
		}
		r.totals = append(r.totals, weight)
	}
	total, rows := weight+float64(min(u.RowsLearned, mostEarlier)), min(partRows, u.waiting.Rows)
	r.newShare, r.parts = weight/total, 1+int(min(views*total, mostRows))/rows
	r.part = net.Data{X: tensor.New(rows, u.waiting.Cols), Targets: tensor.New(rows, u.Network.Outputs())}
	return r
}

func (r *rehearsal) Rows() int  { return r.parts * r.part.X.Rows }
func (r *rehearsal) Parts() int { return r.parts }

// Part draws its share of new rows, and makes up the others: an eighth of them
// around new rows, and the rest anywhere in the range of the inputs.
func (r *rehearsal) Part(i int) net.Data {
	const newBlur, nearBlur = 0.35, 0.7 // of each input's deviation
	x, targets, rows := r.part.X, r.part.Targets, r.part.X.Rows
	due := func(parts int) int { return int(float64(parts*rows) * r.newShare) }
	fresh := min(due(i+1)-due(i), rows)
	near := fresh + (rows-fresh)/8
	clear(targets.Data)
	for i := range rows {
		centre := r.Moments.Mean
		if i < near {
			row, _ := slices.BinarySearch(r.totals, r.rng.Float64()*r.totals[len(r.totals)-1])
			if centre = r.waiting.Row(row); r.numeric() {
				targets.Row(i)[0] = r.wanted[row]
			} else {
				targets.Row(i)[int(r.wanted[row])] = 1
			}
		}
		copy(x.Row(i), centre)
	}
	r.blur(x.RowRange(0, fresh), newBlur)
	r.blur(x.RowRange(fresh, near), nearBlur)
	r.blur(x.RowRange(near, rows), 1)
	r.teacher.Predict(targets.RowRange(fresh, rows), x.RowRange(fresh, rows))
	return r.part
}

// blur adds noise of some share of each input's deviation.
func (r *rehearsal) blur(x tensor.Matrix, share float32) {
	r.noise = r.noise[:0]
	for _, deviation := range r.Moments.Deviation {
		r.noise = append(r.noise, share*deviation)
	}
	r.engine.AddNoise(x, r.noise, r.rng.Uint32())
}

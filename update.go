package pith

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// Update returns a model that has also learned from some new rows, one after
// another, and the class of each. It needs none of the earlier rows, yet gives
// the new ones only their share of the weight. Its memory is bounded, and it
// works on the calling goroutine. Columns, classes and the network's size stay as they are.
func (m *Model) Update(ctx context.Context, rows []float32, labels []string) (*Model, error) {
	n, err := m.countRows(rows)
	if err != nil {
		return nil, err
	}
	return m.update(ctx, n, labels, func(dst []float64, i int) error { return m.fromFloats(dst, rows[i*len(dst):][:len(dst)]) })
}

// UpdateRows is like [Model.Update] for rows of any table.
func (m *Model) UpdateRows(ctx context.Context, rows []Row, labels []string) (*Model, error) {
	return m.update(ctx, len(rows), labels, func(dst []float64, i int) error { return m.fromRow(dst, rows[i]) })
}

func (m *Model) update(ctx context.Context, rows int, labels []string, row func(dst []float64, i int) error) (*Model, error) {
	if rows != len(labels) {
		return nil, fmt.Errorf("there are %d labels for %d rows", len(labels), rows)
	}
	u, values := newUpdater(ctx, m), make([]float64, m.width())
	for i, label := range labels {
		err := row(values, i)
		if err == nil {
			err = u.add(values, label)
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	return u.finish()
}

// UpdateCSV is like [Model.Update] for a file, which it reads as [Model.EvaluateCSV] does.
func (m *Model) UpdateCSV(ctx context.Context, r io.Reader) (updated *Model, notices []string, err error) {
	u, unlabelled := newUpdater(ctx, m), 0
	notices, err = m.scan(ctx, r, true, func(b *block) error {
		for i, label := range b.labels {
			if label == "" {
				unlabelled++
			} else if err := u.add(b.values[i*m.width():][:m.width()], label); err != nil {
				return fmt.Errorf("line %d: %w", b.lines[i], err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	updated, err = u.finish()
	return updated, withUnlabelled(notices, unlabelled), err
}

// An updater learns from new rows, a lesson at a time.
//
// Training on them alone would undo what the network knows. So each lesson mixes
// them with made-up rows, labelled by the network as it was, in the proportion
// of new rows to earlier ones. This is Robins's pseudo-rehearsal.
type updater struct {
	ctx     context.Context
	model   *Model
	engine  *kernels.Engine
	rng     *rand.Rand
	network net.Network
	learned int       // rows, before this lesson
	changed bool      // by any lesson
	lesson  net.Data  // new rows that wait to be learned
	ends    []float64 // the running total of their weights
	noise   []float32
}

func newUpdater(ctx context.Context, m *Model) *updater {
	u := &updater{ctx: ctx, model: m, engine: kernels.NewEngine(1), network: m.Network(), learned: m.training.Rows}
	u.rng = newRand(uint64(u.learned), 0)
	u.lesson.X = tensor.New(max(64, min(4096, 1<<18/m.encoding.Width())), m.encoding.Width())
	return u
}

func (u *updater) add(values []float64, label string) error {
	class := dataset.ClassIndex(u.model.classes, label)
	if class < 0 {
		return fmt.Errorf("the model has no class %q: to add a class, train a new model", label)
	}
	waiting := len(u.lesson.Labels)
	u.model.encoding.Encode(u.lesson.X.RowRange(waiting, waiting+1), values)
	if u.lesson.Labels = append(u.lesson.Labels, class); waiting+1 == u.lesson.X.Rows {
		return u.learn()
	}
	return nil
}

func (u *updater) finish() (*Model, error) {
	if err := u.learn(); err != nil {
		return nil, err
	}
	m, training := u.model, u.model.Training()
	if !u.changed {
		return nil, errNoLabels
	}
	training.Rows, training.Estimate = u.learned, nil
	return newModel(m.encoding, u.network, m.classes, training, m.inputs), nil
}

// learn trains on the waiting rows, in rounds of freshly drawn ones.
func (u *updater) learn() error {
	const (
		views       = 15 // of each new row
		mostRows    = 1 << 17
		mostEarlier = 20_000 // a model that counted more would stop learning
		rate        = 0.002
	)
	if len(u.lesson.Labels) == 0 {
		return nil
	}
	var fresh float64
	u.ends = u.ends[:0]
	for _, class := range u.lesson.Labels {
		if weights := u.model.training.ClassWeights; len(weights) > 0 && weights[class] > 0 {
			fresh += float64(weights[class])
		} else {
			fresh++
		}
		u.ends = append(u.ends, fresh)
	}
	total, rows := fresh+float64(min(u.learned, mostEarlier)), min(512, u.lesson.X.Rows)
	rounds := 1 + int(min(views*total, mostRows))/rows

	teacher := net.NewPredictor(u.engine, u.network.Clone())
	round := net.Data{X: tensor.New(rows, u.lesson.X.Cols), Targets: tensor.New(rows, len(u.model.classes))}
	trainer := net.NewTrainer(u.engine, u.network, round, net.Config{Epochs: rounds, Batch: 32, Rand: u.rng, Rate: rate, Anneal: true})
	due := func(rounds int) int { return int(float64(rounds*rows) * fresh / total) } // new rows, in that many rounds
	for i := range rounds {
		u.fill(round, min(due(i+1)-due(i), rows), teacher)
		if _, err := trainer.Epoch(u.ctx); err != nil {
			return err
		}
	}
	if u.network.Validate() != nil {
		return net.ErrDiverged
	}
	u.learned = min(u.learned, math.MaxInt32-len(u.lesson.Labels)) + len(u.lesson.Labels) // so that 32-bit devices can open the file
	u.changed, u.lesson.Labels = true, u.lesson.Labels[:0]
	return nil
}

// fill makes the first rows of a round new ones, and makes up the others: an
// eighth of them around new rows, and the rest anywhere in the range of the inputs.
func (u *updater) fill(round net.Data, fresh int, teacher *net.Predictor) {
	rows := round.X.Rows
	near := fresh + (rows-fresh)/8
	clear(round.Targets.Data)
	for i := range rows {
		source := u.model.inputs.mean
		if i < near {
			row, _ := slices.BinarySearch(u.ends, u.rng.Float64()*u.ends[len(u.ends)-1])
			source, round.Targets.Row(i)[u.lesson.Labels[row]] = u.lesson.X.Row(row), 1
		}
		copy(round.X.Row(i), source)
	}
	u.blur(round.X.RowRange(0, fresh), 0.35)
	u.blur(round.X.RowRange(fresh, near), 0.7)
	u.blur(round.X.RowRange(near, rows), 1)
	teacher.Predict(round.Targets.RowRange(fresh, rows), round.X.RowRange(fresh, rows))
}

// blur adds noise of some share of each input's deviation.
func (u *updater) blur(x tensor.Matrix, share float32) {
	u.noise = u.noise[:0]
	for _, deviation := range u.model.inputs.deviation {
		u.noise = append(u.noise, share*deviation)
	}
	u.engine.AddNoise(x, u.noise, u.rng.Uint32())
}

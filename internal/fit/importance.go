package fit

import (
	"math"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// An Importance is what it costs to shuffle a column among held-out rows. Package pith explains it.
type Importance struct{ Share, Rise, StandardError float64 }

// An exam is a model, some rows that it has not learned from, and the frame that hides their labels.
type exam struct {
	Model
	frame *encode.Frame
	rows  []int
}

// A tally gathers numbers, for their mean and its standard error.
type tally struct{ sum, squares float64 }

func (t *tally) add(x float64) { t.sum, t.squares = t.sum+x, t.squares+x*x }

// importance returns that of each column, or nil if too few rows are held out. A column
// has none unless the finished model, which has the given encoding, reads it.
func (f *fitter) importance(exams []exam, finished *encode.Encoding) ([]Importance, error) {
	const clearErrors = 2 // standard errors, below which a rise may well be chance
	byColumn := f.inputsByColumn(finished)
	rises, measured := make([]tally, len(byColumn)), 0
	for _, x := range exams {
		if len(x.rows) < 2 {
			continue
		}
		rows, err := f.shuffle(rises, x, len(exams))
		if err != nil {
			return nil, err
		}
		measured += rows
	}
	if measured == 0 {
		return nil, nil
	}

	all, total, n := make([]Importance, len(rises)), 0.0, float64(measured)
	for j, inputs := range byColumn {
		if len(inputs) == 0 || !(rises[j].squares < math.MaxFloat32) { // an answer may have overflowed
			continue
		}
		mean := rises[j].sum / n
		standardError := math.Sqrt(max(rises[j].squares/n-mean*mean, 0) / (n - 1))
		if all[j] = (Importance{Rise: mean, StandardError: standardError}); mean > clearErrors*standardError {
			all[j].Share, total = mean, total+mean
		}
	}
	for j := range all {
		if all[j].Share > 0 {
			all[j].Share /= total
		}
	}
	return all, nil
}

// shuffle adds to each column's rises those of some of an exam's rows, and returns how many rows it took.
func (f *fitter) shuffle(rises []tally, x exam, exams int) (int, error) {
	const chunkRows = 128 // stay in the cache
	var columns []int
	var groups [][]int
	for j, inputs := range f.inputsByColumn(x.Encoding) {
		if len(inputs) > 0 {
			columns, groups = append(columns, j), append(groups, inputs)
		}
	}
	count, rounds := f.affordable(x, len(columns), exams)
	rows := tensor.Elements(x.rows, f.rng.Perm(len(x.rows))[:count]) // so that a row's neighbours are random rows

	e := f.engine.Worker(0) // the steps are too small to share
	shuffler, chunks := net.NewShuffler(e, x.Network, groups), arith.CeilDiv(count, chunkRows)
	var inputs, answers tensor.Matrix
	for c := range chunks {
		chunk := rows[c*count/chunks : (c+1)*count/chunks]
		inputs.Resize(len(chunk), x.Encoding.Width())
		answers.Resize(len(chunk), x.Network.Outputs())
		x.frame.Fill(e, inputs, x.Encoding, chunk)
		shuffler.Load(answers, inputs)
		before, after := make([]float64, len(chunk)), make([]float64, len(chunk))
		f.addLosses(before, answers, x.Target, chunk)
		shifts := min(rounds, len(chunk)-1)
		for group, j := range columns {
			clear(after)
			for shift := range shifts {
				shuffler.Predict(answers, group, 1+shift)
				f.addLosses(after, answers, x.Target, chunk)
			}
			for i, sum := range after {
				rises[j].add(sum/float64(shifts) - before[i])
			}
		}
		if err := f.ctx.Err(); err != nil {
			return 0, err
		}
	}
	return count, nil
}

// affordable returns how many of an exam's rows to shuffle, and how often, for a small share of the work of training.
func (f *fitter) affordable(x exam, columns, exams int) (rows, rounds int) {
	const (
		share                = 0.02
		leastRows, mostRows  = 512, 8192 // in all exams
		mostRounds           = 4
		perInput, perNeuron  = 100, 16 // the work of encoding and of activating, in multiplications
		perAnswer, perOutput = 300, 30
	)
	first := x.Network[0]
	encoding := first.Inputs() * (perInput + first.Neurons())
	above := x.Network[1:].Parameters() + perNeuron*first.Neurons() + perAnswer + perOutput*x.Network.Outputs()
	round := float64(first.Inputs()*first.Neurons()) + float64(columns)*float64(above)

	budget := share * float64(f.work.Load()) / float64(exams)
	rows = int(min(max(budget/(float64(encoding)+round), float64(leastRows/exams)), float64(mostRows/exams), float64(len(x.rows))))
	return rows, int(min(max((budget/float64(rows)-float64(encoding))/round, 1), float64(min(mostRounds, mostRows/exams/rows))))
}

// countWork adds the multiplications of an epoch over some rows to the job's work.
func (f *fitter) countWork(n net.Network, rows int) {
	const passes, perRow = 3, 2000 // forward, backward and descent; and the equal of all else
	f.work.Add(int64(rows) * (passes*int64(n.Parameters()) + perRow))
}

// addLosses adds to dst the loss of each row's answer: weighted cross-entropy, or the squared error in z-scores.
// It overwrites the answers.
func (f *fitter) addLosses(dst []float64, answers tensor.Matrix, target encode.Target, rows []int) {
	const leastLog = -16 // so that one row cannot decide
	if f.Table.Targets != nil {
		for i, row := range rows {
			miss := (target.Decode(answers.Data[i*answers.Stride]) - f.Table.Targets[row]) / f.zScores.Scale
			dst[i] += miss * miss
		}
		return
	}
	f.engine.Log(answers, answers)
	for i, row := range rows {
		dst[i] -= f.weight(row) * float64(max(answers.Data[i*answers.Stride+f.Table.Labels[row]], leastLog))
	}
}

package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

// A problem is what all fits of a job share. It does not change.
type problem struct {
	Job
	splitter *dataset.Splitter
	frame    *encode.Frame
	// inputsByColumn returns the inputs that depend on each of the columns that the user knows.
	inputsByColumn func(*encode.Encoding) [][]int

	classWeights []float32 // or nil
	logPriors    []float32 // of the classes, as they are weighted

	zScores, amounts encode.Target // for a linear head, and for an exponential one
	skewness         float64
}

func newProblem(e *kernels.Engine, job Job) (p *problem, err error) {
	t := job.Table
	p = &problem{Job: job, splitter: dataset.NewSplitter(t), inputsByColumn: (*encode.Encoding).InputsByField}
	if t.Targets != nil {
		p.zScores = encode.LearnTarget(t.Targets)
		p.amounts, p.skewness = encode.LearnAmount(t.Targets)
	} else {
		p.weighClasses()
	}
	if job.Plan.plain {
		p.frame = encode.NewFrame(t)
		return p, nil
	}
	p.frame, err = encode.Enrich(e, t, p.splitter)
	return p, err
}

func (p *problem) weighClasses() {
	const absent = 0.01 // rows, for a class that has none
	t := p.Table
	if p.Balanced {
		p.classWeights = dataset.BalancedWeights(t.Labels, len(t.Classes))
	}
	rows := slices.Repeat([]float64{absent}, len(t.Classes))
	for row := range t.Labels {
		rows[t.Labels[row]] += p.weight(row)
	}
	for _, n := range rows {
		p.logPriors = append(p.logPriors, float32(math.Log(n/float64(t.Rows()))))
	}
}

// weight returns how much a row counts.
func (p *problem) weight(row int) float64 {
	if p.classWeights == nil {
		return 1
	}
	return float64(p.classWeights[p.Table.Labels[row]])
}

// size describes that many of the rows.
func (p *problem) size(rows int) Size {
	return Size{Rows: rows, Classes: len(p.Table.Classes), Skewness: p.skewness}
}

// target returns that of a kind of head.
func (p *problem) target(head net.Kind) encode.Target {
	if head == net.Exponential {
		return p.amounts
	}
	return p.zScores
}

// folds returns the sets of rows to test on: a fifth of the table, or less of
// a huge one, or each third of one with few groups of rows. A tiny table may have none.
func (p *problem) folds() [][]int {
	const mostHeld, mostRepeated = 20_000, 10_000 // rows; the second bounds the cost of three fits
	const mostFolds = 50                          // each adds to the time of dealing every row
	k, used := min(max(5, p.Table.Rows()/mostHeld), mostFolds), 1
	if rows := p.Table.Rows(); rows < smallTable || (rows <= mostRepeated || p.Plan.windows) && p.Table.Times == nil && p.splitter.Groups() < smallTable {
		k, used = 3, 3
	}
	folds := slices.DeleteFunc(p.splitter.Folds(k, newRand(p.Seed, 0)), func(fold []int) bool {
		return len(fold) == 0 || len(fold) == p.Table.Rows()
	})
	return folds[:min(used, len(folds))]
}

// without returns all rows but the given ones, which are sorted.
func (p *problem) without(rows []int) []int {
	others := make([]int, 0, p.Table.Rows()-len(rows))
	for row := range p.Table.Rows() {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
		} else {
			others = append(others, row)
		}
	}
	return others
}

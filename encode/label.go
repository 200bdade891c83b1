package encode

import (
	"math/bits"
	"math/rand/v2"

	"github.com/pith/pith/dataset"
)

// A label gives each row some numbers to take the means of.
type label struct {
	width int
	of    func(row, i int) float64
}

// labelOf gives a target's z-score, or the indicator of each class. Many classes each get a few random bits of their own.
func labelOf(t *dataset.Table) label {
	classes := len(t.Classes)
	switch {
	case t.Targets != nil:
		target := LearnTarget(t.Targets)
		return label{1, func(row, _ int) float64 { return float64(target.Encode(t.Targets[row])) }}
	case classes == 2:
		return label{1, func(row, _ int) float64 { return float64(t.Labels[row]) }}
	}
	const mostIndicators = 8
	width := min(classes, max(mostIndicators, bits.Len(uint(classes))))
	marks, patterns := make([]float64, classes*width), rand.New(rand.NewPCG(0, 0)).Perm(1<<width)
	for i := range marks {
		class, bit := i/width, i%width
		if classes > width && patterns[class]>>bit&1 == 1 || classes == width && class == bit {
			marks[i] = 1
		}
	}
	return label{width, func(row, i int) float64 { return marks[t.Labels[row]*width+i] }}
}

type moment struct{ mean, variance float64 }

// moments returns those of each of the label's numbers, over that many rows.
func (y label) moments(rows int) []moment {
	all := make([]moment, y.width)
	for i := range all {
		var sum, squares float64
		for row := range rows {
			v := y.of(row, i)
			sum, squares = sum+v, squares+v*v
		}
		mean := sum / float64(rows)
		all[i] = moment{mean, squares/float64(rows) - mean*mean}
	}
	return all
}

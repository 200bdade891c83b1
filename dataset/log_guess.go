package dataset

import (
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// LooksLikeLog reports whether the rows of a labelled table seem to be the samples of a [Log]: the label stays
// for long runs of rows or moves slowly, and most numbers follow from those before them. A sorted table does only the first.
func (t *Table) LooksLikeLog() bool {
	const (
		leastRows, fewRows, rowsPerRun = 100, 400, 16
		related, smooth                = 0.4, 0.9 // correlations
		fewChannels                    = 12
	)
	rows, bar := t.Rows(), related
	var runs, long, start int
	for row := 1; row <= rows; row++ {
		if row == rows || !t.sameLabel(row-1, row) {
			runs, long, start = runs+1, long+arith.OneIf(row-start >= rowsPerRun), row
		}
	}
	steady := 4*long > 3*runs // the runs of a rare class are short
	if rows < leastRows || !steady && (t.Targets == nil || persistence(t.Targets, nil) < smooth) {
		return false
	}
	lopsided := t.Labels != nil && 10*slices.Max(arith.Histogram(t.Labels, len(t.Classes))) > 9*rows
	if !steady || rows < fewRows || lopsided { // the label says little, so the numbers must say more
		bar = smooth
	}
	log := Log{Recordings: []Recording{{End: min(rows, 1<<12)}}}
	channels, following := 0, 0
	for _, j := range tensor.Sample(len(t.Columns), sampleColumns) {
		c := &t.Columns[j]
		if c.Codes == nil && !log.isClock(c) && !namesTakes(c) {
			channels++
			following += arith.OneIf(t.follows(c.Numbers, steady, bar))
		} else if c.Codes != nil && hintOf(c.Name) == noHint {
			channels++
		}
	}
	// A vibration may be sampled too slowly to look smooth, but no sorting brings a class back again and again.
	returns := steady && !lopsided && t.Labels != nil && runs >= runsPerClass*len(t.Classes) && channels <= fewChannels
	return returns || 2*following > channels
}

func (t *Table) sameLabel(a, b int) bool {
	return t.Labels != nil && t.Labels[a] == t.Labels[b] || t.Targets != nil && t.Targets[a] == t.Targets[b]
}

// follows reports whether measurements are related to those just before them, beyond what a steady label explains.
func (t *Table) follows(values []float64, steady bool, bar float64) bool {
	var comparable func(a, b int) bool
	if steady {
		comparable = t.sameLabel
	}
	return countDistinct(values[:min(len(values), 1<<10)], fewValues+1) > fewValues && persistence(values, comparable) >= bar
}

// persistence returns about the strongest correlation of values with those one to three rows on, which for a fast wave
// is negative. It sets their differences against those of rows further apart that are comparable, as all are by default.
func persistence(values []float64, comparable func(a, b int) bool) float64 {
	const pairs, near, far = 1024, 8, 64
	starts := tensor.Sample(len(values)-near-far, pairs)
	difference := func(lag func(i int) int) float64 {
		sum, n := 0.0, 0.0
		for i, row := range starts {
			other := row + lag(i)
			if d := math.Abs(values[row] - values[other]); d == d && (comparable == nil || comparable(row, other)) {
				sum, n = sum+d, n+1
			}
		}
		return sum / n
	}
	apart := difference(func(i int) int { return near + i%far })
	var correlations [3]float64
	for k := range correlations {
		ratio := difference(func(int) int { return 1 + k }) / apart
		correlations[k] = math.Abs(1 - ratio*ratio)
	}
	return slices.Max(correlations[:])
}

package dataset

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// Likeness is judged on a sample, whatever the size of the table.
const (
	samplePairs   = 256 // pairs of rows
	sampleColumns = 24  // columns in which they are compared
	leastPairs    = 16  // fewer pairs prove nothing
)

// A survey holds what the searches for related rows share.
type survey struct {
	*Table
	rows        int
	strata      strata
	rng         *rand.Rand
	hashes      []uint64 // of each row's inputs
	persistence float64  // how well the labels of nearby rows agree
	labelRuns   int      // stretches of rows in one stratum
	counters    []int    // the columns that count rows or tell their time
	sorted      bool     // whether the file is sorted by a measurement or the target
	witnesses   []int    // the columns in which rows are compared
}

func newSurvey(t *Table, s strata) *survey {
	v := &survey{Table: t, rows: t.Rows(), strata: s, rng: rand.New(rand.NewPCG(1, 1)), hashes: hashRows(t)}
	v.examineOrder()
	return v
}

type rowPair struct{ a, b int32 }

// A comparison asks whether a row is nearer to its mate than to a stranger.
type comparison struct{ row, mate, stranger int32 }

// withStrangers sets against the second row of each pair a random row of its stratum.
func (v *survey) withStrangers(pairs []rowPair) []comparison {
	comparisons := make([]comparison, len(pairs))
	for i, p := range pairs {
		peers := v.strata.part(v.strata.of[p.b])
		comparisons[i] = comparison{p.a, p.b, peers[v.rng.IntN(len(peers))]}
	}
	return comparisons
}

// chooseWitnesses samples the columns in which rows will be compared.
func (v *survey) chooseWitnesses(columns []int) {
	v.witnesses = tensor.Elements(columns, tensor.Sample(len(columns), sampleColumns))
}

// unlikeness returns the odds of a mate being farther than a stranger that
// most columns, other than the one to skip, do not exceed. They are near 0 for
// copies and 1 for unrelated rows. It returns +Inf if no column can tell, or as
// soon as the odds are sure to be over the bar.
func (v *survey) unlikeness(comparisons []comparison, skip int, bar float64) float64 {
	all, over := make([]float64, 0, sampleColumns), 0
	for _, j := range v.witnesses {
		if j == skip {
			continue
		}
		if odds, ok := v.Columns[j].oddsFarther(comparisons); ok {
			all = append(all, odds)
			if over += arith.OneIf(odds > bar); 2*over >= len(v.witnesses) {
				return math.Inf(1)
			}
		}
	}
	if len(all) == 0 {
		return math.Inf(1)
	}
	return upperMedian(all)
}

// oddsFarther returns the odds of a mate being farther than a stranger in one
// column, raised by a standard error. Only the order of distances counts, so
// scale and outliers do not. It fails if the column hardly varies.
func (c *Column) oddsFarther(comparisons []comparison) (odds float64, ok bool) {
	farther, nearer := 0, 0
	if x := c.Codes; x != nil {
		for _, p := range comparisons {
			farther += arith.OneIf(x[p.row] != x[p.mate])
			nearer += arith.OneIf(x[p.row] != x[p.stranger])
		}
	} else {
		x := c.Numbers
		for _, p := range comparisons {
			mate, stranger := math.Abs(x[p.row]-x[p.mate]), math.Abs(x[p.row]-x[p.stranger])
			farther += arith.OneIf(mate >= stranger) & arith.OneIf(mate > 0)
			nearer += arith.OneIf(stranger >= mate) & arith.OneIf(stranger > 0)
		}
	}
	told := farther + nearer
	return (float64(farther) + math.Sqrt(float64(told))) / float64(nearer), told >= leastPairs
}

// upperMedian sorts values, and returns the least that most do not exceed.
func upperMedian(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

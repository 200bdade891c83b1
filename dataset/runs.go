package dataset

import (
	"math"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

const (
	runBar        = 0.75 // the unlikeness of neighbours, below which rows come in runs
	runsPerClass  = 3    // a label that comes in this many long runs is that of a log
	targetPersist = 0.25 // the agreement of nearby targets, from which they follow a clock

	mostBlocks  = 20   // in a class, or in a file that is cut as a whole
	blockRows   = 25   // the least length of a block...
	smallBlocks = 10   // ...unless that leaves no room for this many
	longBlock   = 0.4  // the share of a class above which a block is cut even at a small jump
	longRun     = 0.7  // the same, for a class whose label comes in several runs
	largeJump   = 0.66 // the share of the largest jump from which another is large
)

// hasRuns reports whether neighbouring rows are related.
func (v *survey) hasRuns() bool {
	isLog := v.classesFollowOrder() && v.labelRuns >= runsPerClass*v.presentStrata()
	isTrend := v.Targets != nil && v.counters != nil && v.persistence >= targetPersist
	if (isLog || isTrend) && !v.sorted {
		return true
	}
	return v.neighbourUnlikeness(runBar) < runBar
}

func (v *survey) neighbourUnlikeness(bar float64) float64 {
	var pairs []rowPair
	for _, row := range tensor.Sample(v.rows-1, samplePairs) {
		pairs = append(pairs, rowPair{int32(row), int32(row + 1)})
	}
	comparisons := v.withStrangers(pairs)
	if v.sorted {
		// Sorting makes neighbours alike in all that goes with the key, but
		// hardly more so than rows a little way off.
		stride := int32(1 + longStride(v.rows)/2)
		for i, c := range comparisons {
			comparisons[i].stranger = (c.mate + stride) % int32(v.rows)
		}
	}
	return v.unlikeness(comparisons, -1, bar)
}

// blocks relates the rows of long blocks, cut from each class if the classes
// follow the order of the file, and otherwise from the file as a whole.
func (v *survey) blocks() relation {
	stretches := v.strata.partition
	if !v.classesFollowOrder() {
		stretches = newPartition(make([]int32, v.rows), 1)
	}
	c := blockCutter{jumps: v.jumps(), blocks: make(relation, v.rows)}
	for row := 1; row < v.rows; row++ {
		if stretches.of[row] != stretches.of[row-1] {
			c.jumps[row] = labelJump
		}
	}
	for s := range int32(stretches.count()) {
		c.cutStretch(stretches.part(s))
	}
	return c.blocks
}

// A column adds at most 1 to a jump, so beside a change of label none is large.
const labelJump = 2 * sampleColumns

// jumps returns how far each row is from the one before it.
func (v *survey) jumps() []float32 {
	jumps := make([]float32, v.rows)
	for _, j := range v.witnesses {
		c := &v.Columns[j]
		for row := 1; row < len(c.Codes); row++ {
			jumps[row] += float32(arith.OneIf(c.Codes[row] != c.Codes[row-1]))
		}
		if c.Codes != nil {
			continue
		}
		scale := v.farApart(c.Numbers)
		for row := 1; row < len(c.Numbers); row++ {
			if jump := math.Abs(c.Numbers[row]-c.Numbers[row-1]) / scale; !math.IsNaN(jump) {
				jumps[row] += float32(min(jump, 1))
			}
		}
	}
	return jumps
}

// farApart returns twice the median difference between unequal random values.
func (v *survey) farApart(values []float64) float64 {
	const pairs = 64
	differences := make([]float64, 0, pairs)
	for range pairs {
		if d := math.Abs(values[v.rng.IntN(v.rows)] - values[v.rng.IntN(v.rows)]); d > 0 {
			differences = append(differences, d)
		}
	}
	if len(differences) == 0 {
		return math.Inf(1)
	}
	return 2 * upperMedian(differences)
}

// A blockCutter cuts stretches of rows into blocks at their largest jumps.
type blockCutter struct {
	jumps  []float32
	blocks relation

	// For the current stretch:
	shortest, longest int     // the limits on a block's length
	large             float32 // the jump that is worth a cut
}

func (c *blockCutter) cutStretch(rows []int32) {
	c.shortest = max(1, len(rows)/mostBlocks, min(blockRows, len(rows)/smallBlocks))
	c.longest = int(longBlock * float64(len(rows)))
	_, largest := c.largestJump(rows)
	if c.large = largeJump * largest; largest == labelJump {
		c.longest = int(longRun * float64(len(rows)))
	}
	c.cut(rows)
}

func (c *blockCutter) cut(rows []int32) {
	if at, jump := c.largestJump(rows); at > 0 && (jump >= c.large || len(rows) > c.longest) {
		c.cut(rows[:at])
		c.cut(rows[at:])
		return
	}
	for _, row := range rows {
		c.blocks[row] = rows[0]
	}
}

// largestJump returns the best place to cut rows, or 0 if they are too few.
func (c *blockCutter) largestJump(rows []int32) (at int, jump float32) {
	for i := c.shortest; i <= len(rows)-c.shortest; i++ {
		if j := c.jumps[rows[i]]; at == 0 || j > jump {
			at, jump = i, j
		}
	}
	return at, jump
}

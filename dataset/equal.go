package dataset

import (
	"math"
	"math/bits"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// Equal rows are put down to chance if independent columns would give this
// share of them. It is well below 1, since real columns go together.
const chanceRepeats = 0.1

// equalRows relates the rows that are equal but for the ignored columns, which
// it takes out of the survey's hashes. It returns nil if chance explains them.
func (v *survey) equalRows(ignored []int) relation {
	var compared []int
	for j := range v.Columns {
		if slices.Contains(ignored, j) {
			v.Columns[j].toggleHashes(v.hashes, j)
		} else {
			compared = append(compared, j)
		}
	}
	equal := firstWithHash(v.hashes)
	if _, distinct := equal.sizes(); distinct == v.rows || v.repeatsByChance(compared, distinct) {
		return nil
	}
	return withoutCrowds(equal)
}

// repeatsByChance reports whether the columns have so few combinations of
// values that new rows will repeat the distinct rows much as the others do.
func (v *survey) repeatsByChance(columns []int, distinct int) bool {
	sample := tensor.Sample(v.rows, samplePairs)
	pairs := float64(len(sample) * (len(sample) - 1) / 2)
	observed := 1 - float64(distinct)/float64(v.rows)
	expected, seen := float64(distinct), make(map[uint64]int, len(sample))
	for _, j := range columns {
		clear(seen)
		matches := 0
		for _, row := range sample {
			cell := hashCell(v.Columns[j].Value(row), j)
			matches += seen[cell]
			seen[cell]++
		}
		// A column has no more values than there are distinct rows.
		if expected *= max(float64(matches)/pairs, 1/float64(distinct)); expected < chanceRepeats*observed {
			return false
		}
	}
	return true
}

// firstWithValue relates the rows that share a value, unless it is missing.
func firstWithValue(c *Column) relation {
	hashes := make([]uint64, max(len(c.Numbers), len(c.Codes)))
	c.toggleHashes(hashes, 0)
	r := firstWithHash(hashes)
	for row := range r {
		if math.IsNaN(c.Value(row)) {
			r[row] = int32(row)
		}
	}
	return r
}

// firstWithHash relates the rows that share a hash. A collision is all but
// impossible, and would only hold out two strangers together.
func firstWithHash(hashes []uint64) relation {
	// Open addressing is several times faster here than a map.
	slots := make([]int32, 2<<bits.Len(uint(len(hashes)))) // a row plus one, or zero
	mask := uint64(len(slots) - 1)
	r := make(relation, len(hashes))
	for row, hash := range hashes {
		i := hash & mask
		for slots[i] != 0 && hashes[slots[i]-1] != hash {
			i = (i + 1) & mask
		}
		if slots[i] == 0 {
			slots[i] = int32(row) + 1
		}
		r[row] = slots[i] - 1
	}
	return r
}

func hashRows(t *Table) []uint64 {
	hashes := make([]uint64, t.Rows())
	for j := range t.Columns {
		t.Columns[j].toggleHashes(hashes, j)
	}
	return hashes
}

// toggleHashes adds the cells of column j to the hashes of their rows, or takes
// them out again.
func (c *Column) toggleHashes(hashes []uint64, j int) {
	for row, value := range c.Numbers {
		hashes[row] ^= hashCell(value, j)
	}
	for row, code := range c.Codes {
		hashes[row] ^= hashCell(float64(code), j)
	}
}

// hashCell hashes a value of column j. Both zeros are one value, as are all NaNs.
func hashCell(value float64, j int) uint64 {
	x := math.Float64bits(value + 0)
	if math.IsNaN(value) {
		x = 1
	}
	return mix(x ^ uint64(j+1)*arith.Golden)
}

// mix makes each bit of its result depend on all those of x.
func mix(x uint64) uint64 {
	const odd = 0xd6e8feb86659fd93
	high, low := bits.Mul64(x, odd)
	return bits.RotateLeft64((high^low)*arith.Golden, 32)
}

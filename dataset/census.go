package dataset

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/pith/pith/internal/arith"
)

const censusBits = 22 // of a hash; four buckets to each of MaxCategories

// A census counts a column's values in a megabyte, without keeping them. Values
// that share a bucket pass for one, so its figures are never too high, and a
// column that they condemn is condemned rightly.
type census struct {
	seen, repeated [1 << censusBits / 64]uint64
}

func (c *census) add(hash uint64) {
	bucket := hash >> (64 - censusBits)
	i, bit := bucket/64, uint64(1)<<(bucket%64)
	c.repeated[i] |= c.seen[i] & bit
	c.seen[i] |= bit
}

func (c *census) addWord(word string) { c.add(hashText(word)) }

func (c *census) addNumber(v float64) {
	if !math.IsNaN(v) {
		c.add(hashCell(v, 0))
	}
}

// newCensus counts the rows so far.
func newCensus(text *dictionary, numbers []float64) *census {
	c := new(census)
	for code, rows := range arith.Histogram(text.codes, len(text.words)) {
		for range min(rows, 2) {
			c.addWord(text.words[code])
		}
	}
	for _, v := range numbers {
		c.addNumber(v)
	}
	return c
}

// atLeast returns lower bounds on the distinct values, and on those that occur once.
func (c *census) atLeast() (distinct, lone int) {
	for i, seen := range &c.seen {
		distinct += bits.OnesCount64(seen)
		lone += bits.OnesCount64(seen &^ c.repeated[i])
	}
	return distinct, lone
}

// hashText has no random seed, so that a file always gets the same notices.
func hashText(s string) uint64 {
	hash := mix(uint64(len(s)))
	for ; len(s) >= 8; s = s[8:] {
		hash = mix(hash ^ binary.LittleEndian.Uint64([]byte(s[:8])))
	}
	for i := range len(s) {
		hash ^= uint64(s[i]) << (8 * i)
	}
	return mix(hash)
}

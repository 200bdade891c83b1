package net

import (
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/kernels"
)

// A batcher holds the rows of one step.
type batcher struct {
	Data
	set    kernels.Set
	source Data
	rng    *rand.Rand
	noise  []float32
	blend  float32

	order   []kernels.Pick // of this epoch; nil if the rows stay in place
	members [][]int32      // the rows of each class, for blending
}

func newBatcher(s kernels.Set, source Data, c *Config) batcher {
	b := batcher{set: s, source: source, rng: c.Rand, noise: c.Noise, blend: c.Blend}
	if b.rng == nil {
		return b
	}
	b.order = make([]kernels.Pick, source.X.Rows)
	for i := range b.order {
		b.order[i].Row = int32(i)
		b.order[i].Other = int32(i)
	}
	if b.blend > 0 {
		b.members = make([][]int32, slices.Max(source.Labels)+1)
		for i, label := range source.Labels {
			b.members[label] = append(b.members[label], int32(i))
		}
	}
	return b
}

// shuffle begins an epoch. One random number serves each row: drawing is a large part of a small network's step.
func (b *batcher) shuffle() {
	for i := len(b.order) - 1; i >= 0; i-- {
		bits := b.rng.Uint64()
		j := (bits >> 32) * uint64(i+1) >> 32
		pick := b.order[j]
		if b.members != nil {
			members := b.members[b.source.Labels[pick.Row]]
			pick.Other = members[(bits>>8&(1<<24-1))*uint64(len(members))>>24]
			pick.Share = b.blend * (float32(uint8(bits)) - 127.5) / 128
		}
		b.order[j] = b.order[i]
		b.order[i] = pick
	}
}

// take makes the batch the rows from lo to hi of this epoch's order.
func (b *batcher) take(lo, hi int) {
	from := &b.source
	if b.order == nil {
		if b.X = from.X.RowRange(lo, hi); from.Labels != nil {
			b.Labels = from.Labels[lo:hi]
		} else {
			b.Targets = from.Targets.RowRange(lo, hi)
		}
		return
	}
	picks := b.order[lo:hi]
	b.X.Resize(len(picks), from.X.Cols)
	b.set.Gather(b.X, from.X, picks)
	if from.Labels == nil {
		b.Targets.Resize(len(picks), from.Targets.Cols)
		b.set.Gather(b.Targets, from.Targets, picks)
		return
	}
	b.Labels = b.Labels[:0]
	for _, pick := range picks {
		b.Labels = append(b.Labels, from.Labels[pick.Row])
	}
}

func (b *batcher) addNoise() {
	if b.noise != nil {
		b.set.AddNoise(b.X, b.noise, b.rng.Uint32())
	}
}

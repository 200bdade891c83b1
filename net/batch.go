package net

import (
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/kernels"
)

// A batcher holds the rows of one step, which it draws from a part of a source.
type batcher struct {
	Data
	set   kernels.Set
	part  Data
	rng   *rand.Rand // nil if the rows stay in place
	blend float32

	order   []kernels.Pick
	members [][]int32 // the rows of each class, for blending
}

// load begins on another part.
func (b *batcher) load(part Data) {
	if b.part = part; b.rng == nil {
		return
	}
	b.order = slices.Grow(b.order[:0], part.X.Rows)
	for i := range int32(part.X.Rows) {
		b.order = append(b.order, kernels.Pick{Row: i, Other: i})
	}
	if b.blend > 0 {
		b.members = make([][]int32, slices.Max(part.Labels)+1)
		for i, label := range part.Labels {
			b.members[label] = append(b.members[label], int32(i))
		}
	}
}

// shuffle begins a pass over the part. Drawing is a large part of a small
// network's step, so one random number serves each row: 32 of its bits give the
// row's place, 24 its partner in blending, and 8 the share.
func (b *batcher) shuffle() {
	for i := len(b.order) - 1; i >= 0; i-- {
		bits := b.rng.Uint64()
		j := (bits >> 32) * uint64(i+1) >> 32
		pick := b.order[j]
		if b.members != nil {
			members := b.members[b.part.Labels[pick.Row]]
			pick.Other = members[(bits>>8&(1<<24-1))*uint64(len(members))>>24]
			pick.Share = b.blend * (float32(uint8(bits)) - 127.5) / 128
		}
		b.order[j] = b.order[i]
		b.order[i] = pick
	}
}

// take makes the batch the rows from lo to hi of the current order.
func (b *batcher) take(lo, hi int) {
	from := &b.part
	if b.rng == nil {
		b.Data = from.rowRange(lo, hi)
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

package fit

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A start is a method's information acquisition phase.
type start interface {
	// pretrain returns the hidden layers for inputs like x, which it may overwrite.
	pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, rng *rand.Rand) (net.Network, error)
	// rows returns how many rows x needs at most.
	rows() int
	// penalties returns those of the hidden layers, if the method has any.
	penalties(s kernels.Set) []net.Penalty
}

// sampleRows is enough rows to pretrain or prune a network on.
const sampleRows = 4096

// fromAutoencoders starts the methods sim and entropy.
type fromAutoencoders struct{ infomax.Autoencoders }

func (a fromAutoencoders) pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, rng *rand.Rand) (net.Network, error) {
	least, scale := toUnitRange(x)
	stack, err := a.Pretrain(ctx, e, x, rng)
	if err == nil {
		stack[0].(*net.Dense).Absorb(least, scale)
	}
	return stack, err
}

func (a fromAutoencoders) rows() int { return min(a.Views(), sampleRows) }

func (a fromAutoencoders) penalties(s kernels.Set) (all []net.Penalty) {
	for layer := range a.Hidden {
		all = append(all, a.Penalty(s, layer))
	}
	return all
}

// toUnitRange replaces x by scale*(x - least), which a sigmoid can reproduce.
func toUnitRange(x tensor.Matrix) (least, scale []float32) {
	least, scale = slices.Clone(x.Row(0)), slices.Clone(x.Row(0))
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			if v < least[j] {
				least[j] = v
			} else if v > scale[j] {
				scale[j] = v
			}
		}
	}
	for j, greatest := range scale {
		scale[j] = 1 / max(greatest-least[j], 1) // a narrow input is not magnified
	}
	for i := range x.Rows {
		row := x.Row(i)
		for j, v := range row {
			row[j] = scale[j] * (v - least[j])
		}
	}
	return least, scale
}

// fromMaps starts the method som.
type fromMaps struct{ infomax.SOM }

func (m fromMaps) pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, _ *rand.Rand) (net.Network, error) {
	return m.Pretrain(ctx, e, x)
}

func (fromMaps) rows() int { return sampleRows }

func (fromMaps) penalties(kernels.Set) []net.Penalty { return nil }

// fromRandom starts the method std.
type fromRandom struct {
	hidden []int
	scale  float64
}

func (r fromRandom) pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, rng *rand.Rand) (net.Network, error) {
	return infomax.Untrained(ctx, e, x, r.hidden, r.scale, rng)
}

func (fromRandom) rows() int { return sampleRows }

func (fromRandom) penalties(kernels.Set) []net.Penalty { return nil }

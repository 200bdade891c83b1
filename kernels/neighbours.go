package kernels

import (
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// These kernels move the units of a self-organizing map.

// A Lattice is some points of a plane or of a torus.
type Lattice struct {
	X, Y   []float32
	Aspect float32 // the square of the length of one step in Y

	// A torus has a Width and a Height. Going round it once in Y also moves by Twist in X.
	Width, Height, Twist float32
}

type latticeArgs struct {
	rows, whole, tail, wraps                     int
	x, y, aspect, width, perWidth, height, twist float32
	scale, gain, limit                           float32
	dst, a, b                                    span
}

// LatticeGaussian sets dst[i] = gain * exp(scale * d), where d is the squared distance from
// the point centre to point i, or 0 unless d < limit. scale*limit must be from -40 to 0.
func (s Set) LatticeGaussian(dst []float32, l *Lattice, centre int, scale, gain, limit float32) {
	var p latticeArgs
	p.dst.data, p.a, p.b = dst, repeated(l.X, len(dst)), repeated(l.Y, len(dst))
	p.rows, p.x, p.y, p.aspect, p.scale, p.gain, p.limit = 1, l.X[centre], l.Y[centre], l.Aspect, scale, gain, limit
	if l.Width > 0 {
		p.wraps, p.width, p.perWidth, p.height, p.twist = 1, l.Width, 1/l.Width, l.Height, l.Twist
	}
	p.whole, p.tail = s.split(len(dst))
	s.latticeGaussian(&p)
}

// Average sets dst = centre + sums/weights wherever the weight exceeds least, and leaves
// the rest as it is. The weights have a column for each of dst, or one for all.
func (s Set) Average(dst, sums, weights tensor.Matrix, centre []float32, least float32) {
	p := rowArgs{x: least, c: repeated(centre, dst.Cols)}
	if weights.Cols == 1 {
		p.b, p.table.stride = spanOf(&weights, dst.Rows, 1), 1
	} else {
		p.b = spanOf(&weights, dst.Rows, dst.Cols)
	}
	for s.onto(&p, &dst, &sums); p.next(); {
		s.average(&p)
	}
}

// Pull moves points, the columns of w, towards x, and measures them against next:
//
//	w[k,j] += share[j] * (x[k] - w[k,j])
//	distances[j] = Σ_k (next[k] - w[k,j])²
//
// The number of columns must be a multiple of 16.
func (s Set) Pull(w tensor.Matrix, distances, share, x, next []float32) {
	if w.Cols%mostLanes != 0 {
		panic("kernels: Pull needs whole vectors")
	}
	var p rowArgs
	p.dst, p.a, p.table = spanOf(&w, w.Rows, w.Cols), repeated(share, w.Cols), repeated(distances, w.Cols)
	p.b, p.c = repeated(x, w.Rows), repeated(next, w.Rows)
	p.b.stride, p.c.stride = 1, 1
	p.rows = w.Rows
	for vectors := w.Cols >> geometries[s].laneBits; p.tail < vectors; p.tail = p.whole {
		if p.whole = vectors; int64(vectors)*int64(w.Rows) > callBudget {
			p.whole = min(vectors, p.tail+arith.RoundUp(arith.CeilDiv(callBudget, w.Rows), 4))
		}
		s.pull(&p)
	}
}

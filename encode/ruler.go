package encode

import (
	"math"
	"math/bits"
	"slices"
)

// A ruler finds positions on a curve. A table of buckets takes most values to their
// piece of it, or to the one before, with no branch to mispredict. The others are searched for.
type ruler struct {
	Curve
	missing float32 // the position of Fill
	scale   bucketScale
	buckets []uint16 // the piece in which each bucket begins
	pieces  []piece  // the last begins at the last knot, and is level
}

// A piece is the part of a curve from one knot to the next.
type piece struct{ knot, slope float64 }

func newRuler(c Curve) ruler {
	r, last := ruler{Curve: c, scale: bestScale(c.Knots)}, c.Knots[len(c.Knots)-1]
	r.buckets, r.pieces = make([]uint16, 0, r.scale.bucket(last)+1), make([]piece, 0, len(c.Knots))
	for k, end := range c.Knots[1:] {
		r.pieces = append(r.pieces, piece{c.Knots[k], 1 / (end - c.Knots[k])})
		for reached := r.scale.bucket(end); len(r.buckets) <= reached; {
			r.buckets = append(r.buckets, uint16(k))
		}
	}
	r.pieces, r.missing = append(r.pieces, piece{knot: last}), c.search(c.Fill)
	return r
}

// measure sets every dstStride-th element of dst to the position of every stride-th value.
func (r *ruler) measure(dst []float32, dstStride int, values []float64, stride int) {
	for i, j := 0, 0; ; i, j = i+stride, j+dstStride {
		if i, j = r.measureUsual(dst, j, dstStride, values, i, stride); i >= len(values) {
			return
		}
		if dst[j] = r.missing; !math.IsNaN(values[i]) {
			dst[j] = r.search(values[i])
		}
	}
}

// measureUsual goes on from dst[j] and values[i] as far as the buckets serve, and returns where that is.
func (r *ruler) measureUsual(dst []float32, j, dstStride int, values []float64, i, stride int) (int, int) {
	const one = 0x3f800000 // the bits of any share that is negative, NaN or too large are no less
	for ; uint(i) < uint(len(values)); i, j = i+stride, j+dstStride {
		x := values[i]
		bucket := r.scale.bucket(x)
		if uint(bucket) >= uint(len(r.buckets)) {
			break
		}
		k, beyond := int(r.buckets[bucket]), 0
		if x >= r.pieces[k+1].knot {
			beyond = 1
		}
		k += beyond
		share := float32((x - r.pieces[k].knot) * r.pieces[k].slope)
		if math.Float32bits(share) >= one {
			break
		}
		dst[j] = float32(k) + share
	}
	return i, j
}

// search returns the position of any number.
func (c *Curve) search(x float64) float32 {
	above, _ := slices.BinarySearch(c.Knots, x)
	if above == 0 || above == len(c.Knots) {
		return float32(max(above-1, 0))
	}
	return float32(above-1) + float32((x-c.Knots[above-1])/(c.Knots[above]-c.Knots[above-1]))
}

// A bucketScale numbers values by the leading bits of their distance from an origin. Its
// buckets are narrowest near the origin, as a skewed column needs, and all alike far from it.
type bucketScale struct {
	origin float64
	first  int64 // the bits of the distance at which bucket 0 begins; all below it are in that bucket too
	shift  uint8
}

// distance is halved, so that the difference of two cannot overflow.
func (s *bucketScale) distance(x float64) int64 { return int64(math.Float64bits(x-s.origin)) >> 1 }

// bucket never falls as x rises.
func (s *bucketScale) bucket(x float64) int {
	beyond := s.distance(x) - s.first
	return int(beyond &^ (beyond >> 63) >> (s.shift & 63)) // max would branch
}

// bestScale tries origins ever closer to the second knot, since the first lies far
// below a column's values. If knots still share buckets, it tries narrower ones.
func bestScale(knots []float64) (best bucketScale) {
	const bucketsPerKnot, tries, closer, halvings = 8, 4, 16, 4
	low, high := knots[min(1, len(knots)-2)], knots[len(knots)-1]
	crowding := len(knots)
	for try, margin := 0, high-low; try < tries && crowding > 0; try, margin = try+1, margin/closer {
		s := bucketScale{origin: low - margin}
		s.first = s.distance(low)
		s.shift = uint8(bits.Len64(uint64(s.distance(high)-s.first) / uint64(bucketsPerKnot*len(knots))))
		if most := s.crowding(knots[1:]); most < crowding {
			best, crowding = s, most
		}
	}
	const tolerated = 64 // knots, for each that shares a bucket
	for i := 0; i < halvings && best.shift > 0 && crowding > len(knots)/tolerated; i++ {
		best.shift--
		crowding = best.crowding(knots[1:])
	}
	return best
}

// crowding counts the knots that share a bucket with the one before.
func (s *bucketScale) crowding(knots []float64) (count int) {
	previous := -1
	for _, x := range knots {
		bucket := s.bucket(x)
		if bucket == previous {
			count++
		}
		previous = bucket
	}
	return count
}

package encode

import (
	"math"
	"math/bits"
	"slices"
)

// A ruler finds positions on a curve. A table of buckets takes a value to within a knot
// or two of its place, and a search goes the rest of the way, without branches to mispredict.
type ruler struct {
	field                 int
	least, greatest, fill float64
	end                   float32 // the position of the greatest knot

	scale   bucketScale
	buckets []uint16  // the piece in which each bucket begins
	reach   int       // the first step of the search, a power of two
	knots   []float64 // followed by infinities, as far as the search can go
}

func newRuler(c Curve) ruler {
	last := len(c.Knots) - 1
	r := ruler{field: c.Field, least: c.Knots[0], greatest: c.Knots[last], fill: c.Fill, end: float32(last)}
	scale, crowding := bestScale(c.Knots)
	r.scale, r.reach = scale, 1<<(bits.Len(uint(crowding))-1)
	r.knots = append(slices.Clip(c.Knots), slices.Repeat([]float64{math.Inf(1)}, 2*r.reach)...)
	r.buckets = make([]uint16, 0, scale.bucket(r.greatest)+1)
	for piece, end := range c.Knots[1:] {
		for reached := scale.bucket(end); len(r.buckets) <= reached; {
			r.buckets = append(r.buckets, uint16(piece))
		}
	}
	return r
}

// measure sets every dstStride-th element of dst to the position of every stride-th value.
func (r *ruler) measure(dst []float32, dstStride int, values []float64, stride int) {
	knots := r.knots
	for i, j := 0, 0; i < len(values); i, j = i+stride, j+dstStride {
		x := values[i]
		if !(x >= r.least && x < r.greatest) {
			if x != x {
				x = r.fill
			}
			if x = max(x, r.least); x >= r.greatest {
				dst[j] = r.end
				continue
			}
		}
		piece := int(r.buckets[r.scale.bucket(x)])
		for step := r.reach; step > 0; step >>= 1 {
			var beyond int
			if knots[piece+step] <= x {
				beyond = 1
			}
			piece += step & -beyond
		}
		dst[j] = float32(float64(piece) + (x-knots[piece])/(knots[piece+1]-knots[piece]))
	}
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
// below a column's values. It also returns the most pieces that end in one bucket.
func bestScale(knots []float64) (best bucketScale, crowding int) {
	const bucketsPerKnot, tries, closer = 8, 4, 16
	low, high := knots[min(1, len(knots)-2)], knots[len(knots)-1]
	crowding = len(knots)
	for try, margin := 0, high-low; try < tries && crowding > 1; try, margin = try+1, margin/closer {
		s := bucketScale{origin: low - margin}
		s.first = s.distance(low)
		s.shift = uint8(bits.Len64(uint64(s.distance(high)-s.first) / uint64(bucketsPerKnot*len(knots))))
		if most := s.crowding(knots[1:]); most < crowding {
			best, crowding = s, most
		}
	}
	return best, crowding
}

// crowding returns the most knots that share a bucket.
func (s *bucketScale) crowding(knots []float64) (most int) {
	run, previous := 0, 0
	for _, x := range knots {
		if bucket := s.bucket(x); bucket != previous {
			run, previous = 0, bucket
		}
		run++
		most = max(most, run)
	}
	return most
}

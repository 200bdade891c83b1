package kernels

import "math"

const (
	roundoff  = 0x1p-24 // the relative error of one float32 operation
	underflow = 1e-30   // squared distances below it are not trusted
)

// Least returns the index of the least of some distances, each a float32 sum of that many squared differences.
// Where rounding leaves a doubt it asks for the exact ones, and of equal ones it takes that of the lowest rank.
func (s Set) Least(distances []float32, terms int, exact func(index int) (distance float64, rank int)) (index int) {
	var found [3]float32
	var p rowArgs
	p.rows, p.x, p.y = 1, 1+2*float32(terms+4)*roundoff, underflow
	p.a.data, p.dst.data = distances, found[:]
	_ = distances[0]
	p.whole, p.tail = s.split(len(distances))
	s.least(&p)
	limit, last, sum := found[0], found[1], found[2]
	if last == sum && last > 0 {
		return int(last) - 1
	}
	least, lowest := math.Inf(1), 0
	for i, rough := range distances {
		if rough <= limit {
			if d, rank := exact(i); d < least || d == least && rank < lowest {
				index, least, lowest = i, d, rank
			}
		}
	}
	return index
}

// SquaredDistance compares, in float64, the values of x that are not NaN with every step-th value of unit.
func SquaredDistance(x, unit []float32, step int) (sum float64) {
	for k, v := range x {
		w := unit[k*step]
		bits := math.Float32bits(v)
		if other := math.Float32bits(w); v != v { // a choice of integers needs no branch
			bits = other
		}
		d := float64(math.Float32frombits(bits)) - float64(w)
		sum += d * d
	}
	return sum
}

// A Nearby tells of the nearest of some weighted points: as many as weigh 1 in all, the farthest perhaps in part.
type Nearby struct {
	Least, Last float32 // the squared distances to the nearest and the farthest of them
	LastWeight  float32 // what the nearer ones leave for those at that distance
	Mean        float64 // of the distances, by weight
}

// Nearby takes the squared distance to each point, and weights that are not negative and sum to more than 1.
// It limits the squares to the range from 0 to 1e38, for which NaN is too large.
func (s Set) Nearby(squares, weights []float32) Nearby {
	var found [4]float32
	var p rowArgs
	_ = squares[0]
	p.rows, p.x, p.dst.data, p.c.data = 1, 1e38, squares, found[:]
	p.whole, p.tail = s.split(len(squares))
	s.clamp(&p)
	least := found[0]
	p.a.data, p.b, p.dst.data = squares, repeated(weights, len(squares)), found[:]
	for {
		p.x, p.y = found[0], math.Float32frombits(math.Float32bits(found[1])+1)
		s.bracket(&p)
		if first, last, nearer, roots := found[0], found[1], found[2], found[3]; first >= last {
			return Nearby{least, last, 1 - nearer, float64(roots) + float64(1-nearer)*math.Sqrt(float64(last))}
		}
	}
}

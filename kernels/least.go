package kernels

// Undecided stands for a winner that float32 arithmetic cannot be sure of.
const Undecided = -1

const (
	roundoff  = 0x1p-24 // the relative error of one float32 operation
	underflow = 1e-30   // squared distances below it are not trusted
)

// Least returns the index of the least of distances, each a float32 sum of that
// many squared differences, or [Undecided] if rounding leaves a doubt. Only
// those below limit can be the least, unless limit is infinite.
func (s Set) Least(distances []float32, terms int) (index int, limit float32) {
	var found [3]float32
	var p rowArgs
	p.rows, p.x, p.y = 1, 1+2*float32(terms+4)*roundoff, underflow
	p.a.data, p.dst.data = distances, found[:]
	_ = distances[0]
	p.whole, p.tail = s.split(len(distances))
	s.least(&p)
	if limit, last, sum := found[0], found[1], found[2]; last != sum {
		return Undecided, limit
	}
	return int(found[1]) - 1, found[0]
}

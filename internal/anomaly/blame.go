package anomaly

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Blame appends to dst, as far as its capacity allows, the fields that do most to make the
// row that was last scored unusual, the worst first. It leaves out those far behind the worst.
func (s *Scorer) Blame(dst []int, values []float64) []int {
	const leastShare = 0.25 // of the worst field's blame
	s.blameDifference()
	for field, x := range values {
		if s.novel(field, x) {
			s.blame[field] += float64(s.parts.Novelty)
		}
	}
	worst := slices.Max(s.blame)
	for _, rule := range s.parts.Rules {
		if breach := s.breach(rule, values); breach > 0 {
			s.blame[rule.Field] = breach * max(worst, s.parts.Far.Median*math.Pow(1+s.parts.Threshold, 2))
		}
	}
	for limit := leastShare * slices.Max(s.blame); len(dst) < cap(dst); {
		field := slices.Index(s.blame, slices.Max(s.blame))
		if field < 0 || s.blame[field] <= limit {
			break
		}
		dst, s.blame[field] = append(dst, field), 0
	}
	return dst
}

// blameDifference gives each field what the squared distance to the centre of the crowd would lose without its inputs, one at a time.
func (s *Scorer) blameDifference() {
	left := s.crowd.LastWeight
	for u, square := range s.squares.Row(s.row) {
		share := float32(0)
		if square < s.crowd.Last {
			share = s.crowdShares[u]
		} else if square == s.crowd.Last {
			share = min(s.crowdShares[u], left)
			left -= share
		}
		s.perUnit[u] = -share
	}
	difference, shares := tensor.AsRow(s.difference), tensor.AsRow(s.perUnit)
	s.engine.Mul(&difference, &shares, &s.units, kernels.Bias(s.points.Row(s.row)))
	if len(s.gaps) > 0 {
		removeDirections(s.difference, s.blind.directions)
	}
	s.parts.discounted(s.difference)
	clear(s.blame)
	for j, in := range s.parts.Inputs {
		along, length := float64(s.difference[j]), 1.0
		if w := s.parts.Whitening; w.Rows > 0 {
			along, length = dot(w.Row(j), s.difference), float64(s.inputProducts.Row(j)[j])
		}
		if _, missing := slices.BinarySearch(s.gaps, j); !missing {
			s.blame[in.Field] += along * along / length
		}
	}
}

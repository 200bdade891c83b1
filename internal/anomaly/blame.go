package anomaly

import (
	"math"
	"slices"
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
	copy(s.difference, s.point.Row(0))
	for i, member := range s.crowd.members {
		share := s.crowd.share(i)
		for k, v := range s.units.Row(member.unit()) {
			s.difference[k] -= share * v
		}
	}
	removeDirections(s.difference, s.blind)
	s.parts.discounted(s.difference)
	clear(s.blame)
	for j, in := range s.parts.Inputs {
		along, length := float64(s.difference[j]), 1.0
		if w := s.parts.Whitening; w.Rows > 0 {
			along, length = dot(w.Row(j), s.difference), dot(w.Row(j), w.Row(j))
		}
		if _, missing := slices.BinarySearch(s.gaps, j); !missing {
			s.blame[in.Field] += along * along / length
		}
	}
}

package metric

import (
	"math"
	"slices"
)

// Scores are the probabilities of one class that a model gave to rows of that class, and to the others.
// None may be NaN.
type Scores struct{ positives, negatives []float32 }

// Add keeps a row, in four bytes.
func (s *Scores) Add(score float32, positive bool) {
	if positive {
		s.positives = append(s.positives, score)
	} else {
		s.negatives = append(s.negatives, score)
	}
}

// A Ranking is scores in ascending order.
type Ranking Scores

// Rank sorts the scores in place. It returns nil unless there are rows of both kinds.
func (s *Scores) Rank() *Ranking {
	if len(s.positives) == 0 || len(s.negatives) == 0 {
		return nil
	}
	slices.Sort(s.positives)
	slices.Sort(s.negatives)
	return (*Ranking)(s)
}

// A tie counts the rows of one kind that have some score, and those that have a higher one.
type tie struct{ at, above float64 }

// ties yields the positive and negative rows of each score, from the highest down.
func (r *Ranking) ties(yield func(positives, negatives tie) bool) {
	take := func(scores []float32, left *int, score float32) tie {
		before := *left
		for *left > 0 && scores[*left-1] == score {
			*left--
		}
		return tie{at: float64(before - *left), above: float64(len(scores) - before)}
	}
	for p, n := len(r.positives), len(r.negatives); p+n > 0; {
		var score float32
		if n == 0 || p > 0 && r.positives[p-1] > r.negatives[n-1] {
			score = r.positives[p-1]
		} else {
			score = r.negatives[n-1]
		}
		if !yield(take(r.positives, &p, score), take(r.negatives, &n, score)) {
			return
		}
	}
}

// AUC returns the chance that a positive row outscores a negative one, where a tie counts
// half, and DeLong's variance of that. The variance is NaN unless each kind has two rows.
func (r *Ranking) AUC() (auc, variance float64) {
	positives, negatives := float64(len(r.positives)), float64(len(r.negatives))
	var wins, squaredWins, squaredDefeats float64 // of positive rows, and of negative ones
	for p, n := range r.ties {
		won, lost := (negatives-n.above-n.at/2)/negatives, (p.above+p.at/2)/positives
		wins, squaredWins, squaredDefeats = wins+p.at*won, squaredWins+p.at*won*won, squaredDefeats+n.at*lost*lost
	}
	auc = wins / positives
	if min(positives, negatives) < 2 {
		return auc, math.NaN()
	}
	return auc, max((squaredWins/positives-auc*auc)/(positives-1)+(squaredDefeats/negatives-auc*auc)/(negatives-1), 0)
}

// AveragePrecision returns the mean, over the positive rows, of the precision of a threshold at each one's score.
func (r *Ranking) AveragePrecision() float64 {
	var sum float64
	for p, n := range r.ties {
		found := p.above + p.at
		sum += p.at * found / (found + n.above + n.at)
	}
	return sum / float64(len(r.positives))
}

// Count returns the positive rows that score at least a threshold, those that do not, and the negative ones that do.
func (r *Ranking) Count(threshold float64) (found, missed, falseAlarms int) {
	missed, _ = slices.BinarySearch(r.positives, float32(threshold))
	passed, _ := slices.BinarySearch(r.negatives, float32(threshold))
	return len(r.positives) - missed, missed, len(r.negatives) - passed
}

// Thresholds returns round thresholds in falling order: a half, and one that finds each further twentieth of the positive rows.
func (r *Ranking) Thresholds() []float64 {
	const steps = 20
	thresholds := []float64{0.5}
	for step := range steps {
		thresholds = append(thresholds, roundDown(float64(r.positives[step*len(r.positives)/steps])))
	}
	slices.Sort(thresholds)
	slices.Reverse(thresholds)
	return slices.Compact(thresholds)
}

// roundDown keeps two digits of a probability's distance from 0 or 1, whichever is nearer.
func roundDown(p float64) float64 {
	const nearest = 1e-6
	scale := math.Pow10(1 - int(math.Floor(math.Log10(max(min(p, 1-p), nearest)))))
	return math.Floor(p*scale) / scale
}

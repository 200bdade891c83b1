package anomaly

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// BlockRows is the most rows that a scorer measures at once.
const BlockRows = 48

// crowdShare is the share of the training rows that a row's crowd holds: the units nearest to it.
// Anomalies among the training rows get units of their own, but too few rows for a crowd.
const crowdShare = 0.2

// A Scorer applies a detector. It serves one goroutine at a time, and once warm allocates nothing.
type Scorer struct {
	*Detector
	engine  *kernels.Engine
	encoder *encode.Encoder

	values                  []float64     // a copy of the measured rows, if they need more gaps
	inputs, points, squares tensor.Matrix // of each of them: encoded, whitened, and to each unit
	allGaps, gapEnds        []int         // their missing inputs, and where those of each row end

	row        int            // the one in hand
	gaps       []int          // its missing inputs
	crowd      kernels.Nearby // its crowd
	blind      blindness
	difference []float32
	perUnit    []float32
	minusOnes  []float32 // as many
	blame      []float64 // of each field
}

// NewScorer returns a scorer for d.
func (d *Detector) NewScorer() *Scorer {
	return &Scorer{
		Detector: d, engine: kernels.NewEngine(1), encoder: d.encoding.NewEncoder(),
		difference: make([]float32, d.units.Cols), perUnit: make([]float32, d.units.Rows), blame: make([]float64, len(d.known)),
		minusOnes: slices.Repeat([]float32{-1}, d.units.Rows),
	}
}

// Score takes a row in the form of [dataset.Scanner.Row]. A typical row scores about 1.
func (s *Scorer) Score(values []float64) (score float64, flagged bool) {
	s.Measure(values)
	return s.ScoreMeasured(0, values)
}

// ScoreMeasured is [Scorer.Score] for one of the rows that were last measured, given its number and its values. It serves once for each.
func (s *Scorer) ScoreMeasured(row int, values []float64) (score float64, flagged bool) {
	p, breaches := &s.parts, 0.0
	for _, rule := range p.Rules {
		breaches += s.breach(rule, values)
	}
	score = s.strangeness(row, values) + breaches*(1+p.Threshold)
	if !(score < math.MaxFloat32) {
		score = math.MaxFloat32
	}
	return score, score > p.Threshold
}

const nearWeight = 0.6 // of the distance to the nearest unit, beside that to the crowd

// strangeness is a weighted geometric mean of a row's two distances, each over that of a typical row.
func (s *Scorer) strangeness(row int, values []float64) float64 {
	near, far := s.distances(row, values)
	typicalNear, typicalFar, floor := s.parts.Near.Median, s.parts.Far.Median, s.parts.floor()
	near, far = (near+floor)/(typicalNear+floor), (far+floor)/(typicalFar+floor)
	return math.Exp((nearWeight*math.Log(near) + (1-nearWeight)*math.Log(far)) / 2)
}

// distances returns the squares of a row's distance to the nearest unit, and of its mean
// distance to its crowd. A missing value adds to each what a value usually does.
func (s *Scorer) distances(row int, values []float64) (near, far float64) {
	p := &s.parts
	s.row, s.gaps = row, s.allGaps[s.gapEnds[row]:s.gapEnds[row+1]]
	s.crowd = s.engine.Nearby(s.finishSquares(), s.crowdShares)
	near, far = float64(s.crowd.Least), s.crowd.Mean*s.crowd.Mean
	for _, field := range s.textFields {
		if s.novel(field, values[field]) {
			near, far = near+float64(p.Novelty), far+float64(p.Novelty)
		}
	}
	if len(s.gaps) == 0 {
		return near, far
	}
	missing := s.missingShare()
	return near + p.Near.hidden(missing), far + p.Far.hidden(missing)
}

// missingShare is the share of a usual squared distance that the gaps of the row in hand hide.
func (s *Scorer) missingShare() (share float64) {
	for _, j := range s.gaps {
		share += float64(s.parts.Shares[j])
	}
	return share
}

// Measure takes up to [BlockRows] rows, one after another, which is faster than one at a time and gives the same scores.
func (s *Scorer) Measure(values []float64) {
	rows := len(values) / len(s.known)
	s.inputs.Resize(rows, s.units.Cols)
	s.squares.Resize(rows, s.units.Rows)
	s.encoder.Encode(s.inputs, s.withoutAdmitted(values))
	s.allGaps, s.gapEnds = s.allGaps[:0], append(s.gapEnds[:0], 0)
	for i := range rows {
		inputs := s.inputs.Row(i)
		for j, v := range inputs {
			if v != v {
				inputs[j], s.allGaps = 0, append(s.allGaps, j)
			}
		}
		s.gapEnds = append(s.gapEnds, len(s.allGaps))
	}
	if s.whitening == nil {
		s.points = s.inputs
	} else {
		s.points.Resize(rows, s.units.Cols)
		s.engine.MulFrozen(&s.points, &s.inputs, s.whitening, kernels.Epilogue{})
	}
	s.engine.Distances(&s.squares, &s.points, &s.transposed, nil)
}

// finishSquares returns the squared distance from the row in hand to each unit. With gaps it is the least that any values in them could give.
func (s *Scorer) finishSquares() []float32 {
	if len(s.gaps) == 0 {
		s.forgive(&s.usual)
	} else {
		s.blind.find(s.engine, s.Detector, s.gaps)
		s.forgive(&s.blind.discount)
		s.forgive(&s.blind.guessed.discount)
	}
	return s.squares.Row(s.row)
}

// withoutAdmitted returns the values, or a copy with gaps for the categories that only updates have made harmless.
func (s *Scorer) withoutAdmitted(values []float64) []float64 {
	if len(s.parts.Admitted)+len(s.parts.Open) == 0 {
		return values
	}
	s.values = append(s.values[:0], values...)
	for row := range slices.Chunk(s.values, len(s.known)) {
		for _, field := range s.textFields {
			if x := row[field]; s.standing(field, x) != LearnedCategory && !s.novel(field, x) {
				row[field] = math.NaN()
			}
		}
	}
	return s.values
}

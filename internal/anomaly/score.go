package anomaly

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Scorer applies a detector. It serves one goroutine at a time, and once warm allocates nothing.
type Scorer struct {
	*Detector
	engine  *kernels.Engine
	encoder *encode.Encoder

	inputs, point, squares tensor.Matrix // of the row in hand: encoded, whitened, and to each unit
	gaps                   []int         // its missing inputs
	blind                  tensor.Matrix // an orthonormal basis of the whitened directions in which those could move it
	along                  tensor.Matrix // the units in that basis
	blindGaps              []int         // for which those two were found
	values                 []float64     // a copy of the row, if it needs more gaps
	crowd                  crowd
	difference             []float32
	blame                  []float64 // of each field
}

// NewScorer returns a scorer for d.
func (d *Detector) NewScorer() *Scorer {
	units, inputs := d.units.Rows, d.units.Cols
	return &Scorer{
		Detector: d, engine: kernels.NewEngine(1), encoder: d.encoding.NewEncoder(), crowd: newCrowd(d.parts.Weights),
		inputs: tensor.New(1, inputs), point: tensor.New(1, inputs), squares: tensor.New(1, units),
		difference: make([]float32, inputs), blame: make([]float64, len(d.known)),
	}
}

// Score takes a row in the form of [dataset.Scanner.Row]. A typical row scores about 1.
func (s *Scorer) Score(values []float64) (score float64, flagged bool) {
	p, breaches := &s.parts, 0.0
	for _, rule := range p.Rules {
		breaches += s.breach(rule, values)
	}
	score = s.strangeness(values) + breaches*(1+p.Threshold)
	if !(score < math.MaxFloat32) {
		score = math.MaxFloat32
	}
	return score, score > p.Threshold
}

const nearWeight = 0.6 // of the distance to the nearest unit, beside that to the crowd

// strangeness is a weighted geometric mean of a row's two distances, each over that of a typical row.
func (s *Scorer) strangeness(values []float64) float64 {
	near, far := s.distances(values)
	typicalNear, typicalFar, floor := s.parts.Near.Median, s.parts.Far.Median, s.parts.floor()
	near, far = (near+floor)/(typicalNear+floor), (far+floor)/(typicalFar+floor)
	return math.Exp((nearWeight*math.Log(near) + (1-nearWeight)*math.Log(far)) / 2)
}

// distances returns the squares of a row's distance to the nearest unit, and of its mean
// distance to its crowd. A missing value adds to each what a value usually does.
func (s *Scorer) distances(values []float64) (near, far float64) {
	s.measure(values)
	p := &s.parts
	s.crowd.gather(s.squares.Row(0))
	least, far := s.crowd.distances()
	novel, missing := 0.0, s.missingShare()
	for field, x := range values {
		if s.novel(field, x) {
			novel += float64(p.Novelty)
		}
	}
	return least + novel + p.Near.hidden(missing), far*far + novel + p.Far.hidden(missing)
}

// missingShare is the share of a usual squared distance that the gaps of the row in hand hide.
func (s *Scorer) missingShare() (share float64) {
	for _, j := range s.gaps {
		share += float64(s.parts.Shares[j])
	}
	return share
}

// measure finds the squared distance to each unit. With gaps it is the least that any values in them could give.
func (s *Scorer) measure(values []float64) {
	s.encoder.Encode(s.inputs, s.withoutAdmitted(values))
	inputs, squares := s.inputs.Row(0), s.squares.Row(0)
	s.gaps = s.gaps[:0]
	for j, v := range inputs {
		if v != v {
			inputs[j], s.gaps = 0, append(s.gaps, j)
		}
	}
	if s.parts.Whitening.Rows == 0 {
		s.point.CopyFrom(s.inputs)
		s.engine.Distances(&s.squares, &s.point, &s.transposed, nil)
		for _, j := range s.gaps {
			for u, v := range s.transposed.Row(j) {
				squares[u] -= v * v
			}
		}
		s.discount(squares, inputs, s.gaps, s.difference)
		return
	}
	s.engine.Mul(&s.point, &s.inputs, &s.parts.Whitening, kernels.Epilogue{})
	s.engine.Distances(&s.squares, &s.point, &s.transposed, nil)
	if !slices.Equal(s.gaps, s.blindGaps) {
		s.findBlindDirections()
	}
	for i := range s.gaps {
		own := float32(dot(s.blind.Row(i), s.point.Row(0)))
		for u, v := range s.along.Row(i) {
			squares[u] -= (v - own) * (v - own)
		}
	}
}

// withoutAdmitted returns the values, or a copy with gaps for the categories that only updates have made harmless.
func (s *Scorer) withoutAdmitted(values []float64) []float64 {
	if len(s.parts.Admitted)+len(s.parts.Open) == 0 {
		return values
	}
	s.values = append(s.values[:0], values...)
	for field, x := range values {
		if s.standing(field, x) != LearnedCategory && !s.novel(field, x) {
			s.values[field] = math.NaN()
		}
	}
	return s.values
}

// findBlindDirections is slow, but rows in a run often have the same gaps.
func (s *Scorer) findBlindDirections() {
	s.blindGaps = append(s.blindGaps[:0], s.gaps...)
	if s.blind.Resize(len(s.gaps), s.units.Cols); len(s.gaps) == 0 {
		return
	}
	for i, j := range s.gaps {
		direction := s.blind.Row(i)
		copy(direction, s.parts.Whitening.Row(j))
		removeDirections(direction, s.blind.RowRange(0, i))
		scale := float32(1 / math.Sqrt(dot(direction, direction)))
		for k := range direction {
			direction[k] *= scale
		}
	}
	s.along.Resize(len(s.gaps), s.units.Rows)
	s.engine.Mul(&s.along, &s.blind, &s.transposed, kernels.Epilogue{})
}

// removeDirections makes v perpendicular to some orthonormal rows.
func removeDirections(v []float32, directions tensor.Matrix) {
	for i := range directions.Rows {
		along := float32(dot(v, directions.Row(i)))
		for k, d := range directions.Row(i) {
			v[k] -= along * d
		}
	}
}

package integer

import (
	"math"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/anomaly"
)

// A MapRunner computes exactly what a map's C does. It is for one goroutine, and allocates nothing.
type MapRunner struct {
	m                           *Map
	numbers, categories, values []int32
	encoded                     []uint16
	x, d                        []int32 // the inputs, and their difference from a unit
	point, blind                []int32 // of a whitening
	along                       []int32 // each direction
	distances                   []uint32
	unbreached                  int32 // the last score, before any rules
}

// A Place is where a row lies. All but the score are -1 for a row that has no value, and so is Label in a map that has none.
type Place struct{ Unit, X, Y, Cluster, Label, Score int32 }

// NewRunner returns one of the map's.
func (m *Map) NewRunner() *MapRunner {
	r := &MapRunner{
		m: m, numbers: make([]int32, len(m.Units)), categories: make([]int32, len(m.text)-len(m.Units)), values: make([]int32, m.Values()),
		encoded: make([]uint16, m.Width), x: make([]int32, m.Width), d: make([]int32, m.Width),
	}
	if a := m.Alarm; a != nil {
		r.point, r.blind = make([]int32, a.Codebook.Cols), make([]int32, len(a.whitening))
		r.along, r.distances = make([]int32, a.Directions.Cols), make([]uint32, a.Codebook.Rows)
	}
	return r
}

// Quantize is like [Columns.Quantize], but keeps an unknown category apart from a missing one.
func (m *Map) Quantize(numbers, categories []int32, row []float64) {
	m.Columns.Quantize(numbers, categories, row)
	column := 0
	for j, text := range m.text {
		if !text {
			continue
		}
		if dataset.IsUnknown(row[j]) {
			categories[column] = math.MaxInt32
		}
		column++
	}
}

// Locate is like [MapRunner.Predict] for a row in the form of [dataset.Scanner.Row].
func (r *MapRunner) Locate(row []float64) (p Place, anomalous bool) {
	r.m.Quantize(r.numbers, r.categories, row)
	return r.Predict(r.numbers, r.categories)
}

// Strangeness returns the least real threshold at which a row that has a value, and breaks no rule, would raise no alarm.
func (r *MapRunner) Strangeness(row []float64) float64 {
	r.Locate(row)
	return float64(r.unbreached) / (TypicalScore * thresholdMargin)
}

// Predict returns a row's place, and whether it raises the alarm. Nil categories are all missing.
func (r *MapRunner) Predict(numbers, categories []int32) (p Place, anomalous bool) {
	m := r.m
	m.Encode(r.encoded, numbers, categories, r.values)
	breaches := r.gather(numbers)
	p = r.place(r.x[:m.Codebook.Cols])
	a := m.Alarm
	if a == nil {
		return p, false
	}
	x := r.x[m.Source.Alarm.First:]
	s := a.surprises(x, numbers, categories)
	if p.Unit < 0 && !s.unknown {
		return p, false
	}
	r.unbreached = int32(r.strangeness(x, s.novelty))
	p.Score = r.unbreached
	for breaches += s.breaches; breaches > 0 && p.Score < mostScore; breaches-- {
		p.Score += TypicalScore + a.Threshold
	}
	return p, p.Score > a.Threshold
}

// gather puts the inputs in their order, about 0. It counts those that are wild.
func (r *MapRunner) gather(numbers []int32) (wild int) {
	for j, in := range r.m.inputs {
		slot := r.m.Slots[j].Index
		v := int32(r.encoded[slot])
		if slot < len(r.m.scales) {
			v -= middle
		}
		if r.x[j] = v; v == -middle || v == flagGap {
			r.x[j] = gap
		} else if in.wild > 0 {
			if n := numbers[r.m.scales[slot].value]; uint32(max(v, -v))>>wildBits >= in.wild || max(n, -n) == math.MaxInt32 {
				wild++
			}
		}
	}
	return wild
}

func (r *MapRunner) place(x []int32) Place {
	m, winner, least, blank := r.m, 0, uint32(saturated+1), true
	for _, v := range x {
		blank = blank && v == gap
	}
	if blank {
		return Place{-1, -1, -1, -1, -1, 0}
	}
	for u := range m.Codebook.Rows {
		if s := square(r.difference(x, &m.Codebook, u)); s < least+m.legends[u].favour {
			winner, least = u, s
		}
	}
	width, legend := m.Source.Grid.Width, m.legends[winner]
	p := Place{int32(winner), int32(winner % width), int32(winner / width), int32(legend.cluster), int32(legend.label), 0}
	if len(m.Source.Labels) == 0 {
		p.Label = -1
	}
	return p
}

// difference is 0 in the gaps.
func (r *MapRunner) difference(x []int32, units *Matrix, u int) []int32 {
	d := r.d[:len(x)]
	for j, v := range x {
		if d[j] = v - units.at(u, j); v == gap {
			d[j] = 0
		}
	}
	return d
}

// A surprise is what a row has that training did not.
type surprise struct {
	unknown  bool   // a category
	novelty  uint32 // which such categories add to a squared distance
	breaches int    // of rules, each of which raises the alarm
}

// surprises also makes a gap in x of each category that is harmless but has no input.
func (a *Alarm) surprises(x, numbers, categories []int32) (s surprise) {
	for column, c := range categories {
		if c == Missing {
			continue
		}
		t, standing := a.texts[column], anomaly.UnseenCategory
		if uint32(c) < t.count {
			standing = anomaly.Standing(a.standings[t.standing+uint32(c)])
		} else {
			s.unknown = true
		}
		if standing == anomaly.UnseenCategory {
			s.breaches += int(t.guarded)
		}
		if standing == anomaly.UnseenCategory && t.open == 0 {
			s.novelty = min(s.novelty+a.Novelty, mostSquare)
		} else if standing != anomaly.LearnedCategory {
			for j := t.first; j < t.end; j++ {
				x[j] = gap
			}
		}
	}
	for _, steady := range a.steadies {
		if n := numbers[steady.number]; n != Missing && n != steady.value {
			s.breaches++
		}
	}
	return s
}

func (r *MapRunner) strangeness(x []int32, novelty uint32) uint32 {
	a, least := r.m.Alarm, r.measure(x)
	visible := a.Shares
	for j, in := range r.m.inputs[r.m.Source.Alarm.First:] {
		if x[j] == gap {
			visible -= in.share
		}
	}
	logVisible, far := log2(visible)-a.LogShares, a.crowdDistance(r.distances)
	return exp2((a.Near.term(least+novelty, logVisible)+a.Far.term(far*far+novelty, logVisible))>>fractionBits + a.Bias)
}

// term returns the weighted logarithm of a squared distance, to which gaps add what they usually hide.
func (t Typical) term(square uint32, logVisible int32) int32 {
	return t.Weight * log2(square+t.Top-exp2(t.Log+t.Power*logVisible>>powerBits))
}

// crowdDistance is the mean distance to the nearest units whose shares make a crowd.
func (a *Alarm) crowdDistance(distances []uint32) uint32 {
	least, enough := uint32(0), uint32(Farthest) // bounds on the distance of the farthest
	for _, limit := range distances {
		if limit < least || limit >= enough {
			continue
		}
		held := uint32(0)
		for u, d := range distances {
			if d <= limit {
				held += a.crowd[u]
			}
		}
		if held>>a.CrowdShift == 0 {
			least = limit + 1
		} else {
			enough = limit
		}
	}
	nearer := uint32(0)
	for u, d := range distances {
		if d < enough {
			nearer += a.crowd[u] * (enough - d)
		}
	}
	return enough - nearer>>a.CrowdShift
}

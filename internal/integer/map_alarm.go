package integer

import (
	"math"
	"slices"

	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/internal/program"
)

// An Alarm is the integer form of a map's anomaly score. Its logarithms are to base 2, in steps of 1/one.
type Alarm struct {
	Codebook       Matrix // whitened, if there is a whitening
	WhiteningShift uint32
	Directions     Matrix // in steps of 2^-DirectionShift
	DirectionShift uint32
	CrowdShift     uint32 // a crowd's shares sum to 2 to this power

	Novelty          uint32
	Shares           uint32 // of all inputs
	LogShares        int32
	Near, Far        Typical
	Bias             int32 // of the score's logarithm
	Threshold        int32
	whitening        []int32 // a triangle
	crowd, standings []uint32
	texts            []text
	steadies         []steady
}

// A Typical is the integer form of [anomaly.Typical]. A squared distance gains Top,
// and loses 2^Log times the share of the row that it can see to the Power.
type Typical struct {
	Top    uint32
	Log    int32
	Power  int32 // in steps of 2^-powerBits
	Weight int32 // of its logarithm in that of the score
}

type text struct{ first, end, standing, count, open, guarded uint32 }

type steady struct {
	value  int32
	number uint32
}

// TypicalScore is the integer for a score of 1.
const TypicalScore = 1000

const (
	powerBits  = 8
	mostSquare = 1 << 29 // of each term that is added to a squared distance
	mostScore  = 1 << 30

	// thresholdMargin allows for rounding. A threshold is the score of a real row, and rows like it must not be flagged.
	thresholdMargin = 1.005
)

// horizon returns the distance from all units at which a row scores at least four times the threshold.
func horizon(a *program.Alarm) float64 {
	return 4 * max(a.Threshold, 1) * math.Pow(a.Near.Median+a.Floor, a.NearPower) * math.Pow(a.Far.Median+a.Floor, a.FarPower)
}

// unwhitenedHorizon is the horizon, or 0 if that is not a distance between inputs.
func unwhitenedHorizon(a *program.Alarm) float64 {
	if len(a.Triangle) > 0 {
		return 0
	}
	return horizon(a)
}

// addAlarm takes the gain of the alarm's inputs.
func (m *Map) addAlarm(p *program.Program, reaches []float64, inputGain float64) (err error) {
	source, a := m.Source.Alarm, new(Alarm)
	m.Alarm = a
	units, gain := counts(source.Units, p.Inputs[source.First:], inputGain), inputGain
	if len(source.Triangle) > 0 {
		if gain, err = a.whiten(source, units, inputGain); err != nil {
			return err
		}
	}
	if a.Codebook, err = roundedMatrix(units, source.Units.Cols); err != nil {
		return err
	}
	if err := a.addDirections(source); err != nil {
		return err
	}
	a.addCrowd(source.CrowdShares)
	m.addShares()
	m.addRules(p, reaches)
	if err := a.addScore(source, gain); err != nil {
		return err
	}
	return m.checkRounding(p, inputGain, gain)
}

// whiten sets the whitening, and applies it to the units. It returns the gain of the result.
func (a *Alarm) whiten(source *program.Alarm, units []float64, inputGain float64) (gain float64, err error) {
	const mostWhitened = 128 // inputs; each gap may lengthen a difference a little, by rounding
	n, steepest := source.Units.Cols, longestRow(source.Whitening)
	gapReach := steepest * extent(source.Units) / 2 // how far from its unit gaps may leave a row
	gain = (middle - 1) / (2*longestRow(source.Whitened) + gapReach + horizon(source))
	factor := powerOfTwo(middle * inputGain / (gain * steepest))
	if n > mostWhitened || !(factor >= 1 && factor <= 1<<40) {
		return 0, errMapRange
	}
	a.WhiteningShift = uint32(math.Log2(factor))
	for _, w := range source.Triangle {
		a.whitening = append(a.whitening, int32(math.Round(float64(w)*gain/inputGain*factor)))
	}
	for unit := range slices.Chunk(units, n) {
		for i := n - 1; i >= 0; i-- {
			sum := 0.0
			for j, v := range unit[:i+1] {
				sum += float64(v * float64(triangleRow(a.whitening, n, j)[i-j]))
			}
			unit[i] = sum / factor
		}
	}
	return gain, nil
}

// triangleRow returns row j, from its diagonal on, of a triangle with n rows.
func triangleRow(triangle []int32, n, j int) []int32 { return triangle[j*(2*n+1-j)/2:][:n-j] }

// addDirections proves that no difference of 16 bits makes [MapRunner.discounted] overflow.
func (a *Alarm) addDirections(source *program.Alarm) error {
	const finest = 15
	if source.Directions.Rows == 0 {
		return nil
	}
	var values []int32
	for _, v := range program.Flat(source.Directions) {
		values = append(values, int32(math.Round(float64(v)*(1<<finest))))
	}
	d := newMatrix(values, source.Directions.Cols)
	a.DirectionShift = max(finest-uint32(math.Log2(float64(d.Step))), 1)
	d.Step, a.Directions = 1, Matrix{}
	along := make([]float64, d.Cols)
	for i := range along {
		for j := range d.Rows {
			along[i] += math.MaxInt16 * math.Abs(float64(d.at(j, i)))
		}
	}
	worst, unit := slices.Max(along), float64(int(1)<<a.DirectionShift)
	for j := range d.Rows {
		pull, kept := 0.0, unit*unit
		for i, most := range along {
			v := math.Abs(float64(d.at(j, i)))
			pull, kept = pull+v*(most/unit+1), kept-v*v
		}
		worst = max(worst, pull, (pull/unit+1+math.MaxInt16)*2*unit*unit/max(kept, 0))
	}
	if a.Directions = d; worst > math.MaxInt32-2*middle-unit {
		return errMapRange
	}
	return nil
}

// addCrowd rounds the shares to bytes, such that their errors do not add up.
func (a *Alarm) addCrowd(shares []float32) {
	const mostCrowd = 1 << 12
	crowd := min(powerOfTwo((math.MaxUint8-1)/float64(min(slices.Max(shares), 1))), mostCrowd)
	a.CrowdShift = uint32(math.Log2(crowd))
	sum := 0.0
	for _, share := range shares {
		before := math.Ceil(sum)
		sum += crowd * float64(min(share, 1))
		a.crowd = append(a.crowd, uint32(math.Ceil(sum)-before))
	}
}

// addShares rounds those of the inputs to bytes.
func (m *Map) addShares() {
	const mostShares = 1 << 24
	source, a := m.Source.Alarm, m.Alarm
	scale := min(math.MaxUint8/float64(slices.Max(source.Shares)), mostShares)
	for j, share := range source.Shares {
		m.inputs[source.First+j].share = uint32(math.Round(scale * float64(share)))
		a.Shares += m.inputs[source.First+j].share
	}
	a.Shares = max(a.Shares, uint32(scale))
	a.LogShares = log2(a.Shares)
}

// addRules adds those of the source, and one for each number: that it stays where its input can follow it.
func (m *Map) addRules(p *program.Program, reaches []float64) {
	source, a := m.Source.Alarm, m.Alarm
	for _, t := range source.Texts {
		open, guarded := uint32(arith.OneIf(t.Open)), uint32(arith.OneIf(t.Guarded))
		a.texts = append(a.texts, text{uint32(t.First), uint32(t.End), uint32(t.Standing), uint32(t.Categories), open, guarded})
	}
	for _, standing := range source.Standings {
		a.standings = append(a.standings, uint32(standing))
	}
	for _, s := range source.Steadies {
		a.steadies = append(a.steadies, steady{m.Units[s.Number].Quantize(s.Value), uint32(s.Number)})
	}
	for i := source.First; i < len(p.Inputs); i++ {
		if in := p.Inputs[i]; in.Scale != 0 {
			s := m.scales[m.Slots[i].Index]
			s.centre = -math.MaxInt32 // so that any distance can be tried
			distance := math.Ceil(reaches[i] / (in.Scale * m.Units[in.Value].Step))
			m.inputs[i].wild = max((s.input(saturate(distance-math.MaxInt32), m.Asinh)-middle)>>wildBits, 1)
		}
	}
}

// addScore takes the gain of a distance.
func (a *Alarm) addScore(source *program.Alarm, gain float64) error {
	const mostPower = 32
	squared, bias := gain*gain, one*math.Log2(TypicalScore)
	typical := func(t anomaly.Typical, weight float64) Typical {
		rounded := Typical{Log: int32(one * math.Log2(max(squared*t.Median, 0.5))), Power: int32(t.Power * (1 << powerBits)), Weight: int32(math.Round(weight * one))}
		rounded.Top = exp2(rounded.Log) + uint32(math.Ceil(squared*source.Floor))
		bias -= float64(float64(rounded.Weight) * math.Log2(squared*(t.Median+source.Floor)))
		return rounded
	}
	threshold := math.Ceil(source.Threshold * TypicalScore * thresholdMargin)
	if !(max(squared*(max(source.Near.Median, source.Far.Median)+source.Floor), threshold) < mostSquare) || max(source.Near.Power, source.Far.Power) > mostPower {
		return errMapRange
	}
	a.Near, a.Far = typical(source.Near, source.NearPower), typical(source.Far, source.FarPower)
	a.Bias, a.Threshold, a.Novelty = saturate(math.Round(bias)), int32(threshold), uint32(min(squared*float64(source.Novelty), mostSquare))
	return nil
}

package integer

import (
	"math"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// Missing marks a number or a category that is missing.
const Missing = math.MinInt32

// A Unit says what an integer n stands for: Origin + n*Step.
type Unit struct{ Step, Origin float64 }

// Quantize returns the integer that is nearest to x, or [Missing] for NaN.
func (u Unit) Quantize(x float64) int32 {
	if math.IsNaN(x) {
		return Missing
	}
	return saturate(math.Round(u.count(x)))
}

// Value returns the number that n stands for.
func (u Unit) Value(n int32) float64 { return u.Origin + float64(float64(n)*u.Step) }

// count returns x in steps from the origin, unrounded.
func (u Unit) count(x float64) float64 { return (x - u.Origin) / u.Step }

func saturate(x float64) int32 { return int32(min(max(x, -math.MaxInt32), math.MaxInt32)) }

// Columns turn the rows of a table into the integers that a device is given.
type Columns struct {
	Units []Unit // of each of a program's numbers
	text  []bool // whether each field of a row is a category
}

// newColumns chooses the units of a program's numbers. They are finer if fine is set.
func newColumns(p *program.Program, fine bool) Columns {
	c := Columns{Units: make([]Unit, len(p.Numbers))}
	for _, f := range p.Fields {
		c.text = append(c.text, len(f.Categories) > 0)
	}
	for i, n := range needsOf(p, fine)[:len(p.Numbers)] {
		c.Units[i] = n.unit(p.Numbers[i].Whole)
	}
	return c
}

// Quantize splits a row, in the form of [dataset.Scanner.Row], into its numbers and the codes of its categories.
func (c Columns) Quantize(numbers, categories []int32, row []float64) {
	n := 0
	for j, x := range row {
		if c.text[j] {
			categories[j-n] = Unit{Step: 1}.Quantize(x)
		} else {
			numbers[n] = c.Units[n].Quantize(x)
			n++
		}
	}
}

// A need is what a program asks of the unit of one value.
type need struct {
	dataset.Range               // of the training rows, as far as that is known
	usual         dataset.Range // without any wild values
	detail        float64       // the largest step that loses nothing that matters
	cycled        bool          // it is a date, from which a cycle is derived
}

func (n *need) cover(least, greatest float64) {
	n.usual = dataset.Range{Least: min(n.usual.Least, least), Greatest: max(n.usual.Greatest, greatest)}
}

// needsOf returns that of each of a program's values.
func needsOf(p *program.Program, fine bool) []need {
	const guessedReach = 8 // of an input's u, in a file that has no ranges
	steps := 256.0         // over the rise of a curve, or from u = 0 to 1
	if fine {
		steps = 2048
	}
	needs := make([]need, p.Values)
	for i := range needs {
		needs[i] = need{usual: dataset.Range{Least: math.Inf(1), Greatest: math.Inf(-1)}, detail: math.Inf(1)}
	}
	for _, c := range p.Curves {
		n := &needs[c.Value]
		n.detail = min(n.detail, steepestRun(p, c)/steps)
		outer := when(c.Last-c.First > 8, 2+(c.Last-c.First)/32) // knots that are for outliers
		n.cover(p.Knots[c.First+outer], p.Knots[c.Last-outer])
	}
	for _, in := range p.Inputs {
		if n, unit := &needs[in.Value], math.Abs(1/in.Scale); in.Scale != 0 {
			n.detail = min(n.detail, unit/steps)
			n.cover(in.Centre-guessedReach*unit, in.Centre+guessedReach*unit)
		} else if in.Kind == encode.NumberInput {
			n.cover(in.Centre, in.Centre)
		}
	}
	for _, d := range p.Derived {
		source := &needs[d.Value]
		switch d.Kind {
		case encode.Cycle:
			source.cycled, needs[d.First].usual = true, dataset.Range{Greatest: d.Count}
		case encode.Limited:
			source.detail, needs[d.First].usual = min(source.detail, needs[d.First].detail), dataset.Range{Least: d.Least, Greatest: d.Greatest}
			source.cover(d.Least, d.Greatest)
		case encode.Lookup:
			for _, key := range d.Keys {
				source.detail = min(source.detail, 1)
				source.cover(key, key)
			}
			for i, v := range d.Table {
				needs[d.First+i%d.Width()].cover(float64(v), float64(v))
			}
		}
	}
	for i := range needs {
		if i < len(p.Numbers) && p.Numbers[i].Range != nil {
			needs[i].Range = *p.Numbers[i].Range
		} else if needs[i].usual.Least <= needs[i].usual.Greatest {
			needs[i].Range = needs[i].usual
		}
	}
	return needs
}

// margin returns how far beyond its range a value may well go.
func (n need) margin() float64 { return min(n.Greatest-n.Least, math.MaxFloat64/4) }

// unit covers the whole range, unless some wild values would then blur the usual ones. Those are left to saturate.
func (n need) unit(whole bool) Unit {
	const leastSteps, room = 2048, 1000 // over the usual values; in their widths
	u, width := n.covering(whole), n.usual.Greatest-n.usual.Least
	if u.Step > n.detail && width > 0 && width < leastSteps*u.Step {
		n.Least, n.Greatest = max(n.Least, n.usual.Least-room*width), min(n.Greatest, n.usual.Greatest+room*width)
		return n.covering(whole)
	}
	return u
}

// covering returns a power of ten, with an origin only if the numbers are far from 0 and close to each other.
// Whole numbers keep the step 1 and the origin 0 wherever 32 bits hold them.
func (n need) covering(whole bool) Unit {
	const (
		unreadSteps = 1000    // over the range of a column that no input scales
		ampleSteps  = 1 << 20 // over the range; more are not worth an origin
	)
	width, size := n.margin(), max(math.Abs(n.Least), math.Abs(n.Greatest))
	detail, margin := n.detail, width
	switch {
	case whole || n.cycled:
		detail, margin = 1, 0
	case math.IsInf(detail, 1) && width > 0:
		detail = width / unreadSteps
	case math.IsInf(detail, 1):
		detail = max(size, 1) / unreadSteps
	}
	fits := func(u Unit) bool {
		return u.count(n.Least)-margin/u.Step > -math.MaxInt32 && u.count(n.Greatest)+margin/u.Step < math.MaxInt32
	}
	u := Unit{Step: powerOfTen(min(detail, 1))}
	for ; !fits(u) && u.Step < 1e307; u.Step = powerOfTen(20 * u.Step) {
		round := powerOfTen(max(width, u.Step))
		shifted := Unit{u.Step, math.Round((n.Least/2+n.Greatest/2)/round) * round}
		if ample := !whole && width/u.Step > 10*ampleSteps || 10*u.Step <= detail; !ample && fits(shifted) {
			return shifted
		}
	}
	return u
}

// powerOfTen returns the greatest that is not above x.
func powerOfTen(x float64) float64 {
	const slack, farthest = 1e-9, 307 // Log10 is not exact
	return math.Pow10(int(min(max(math.Floor(math.Log10(x)+slack), -farthest), farthest)))
}

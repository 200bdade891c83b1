package report

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// finite reports whether v can be drawn. Its bounds leave room for arithmetic.
func finite(v float64) bool { return math.Abs(v) < 1e300 }

// element returns s[i], or missing if s is too short.
func element[T any](s []T, i int, missing T) T {
	if i < len(s) {
		return s[i]
	}
	return missing
}

// An extent is the range of some values. The zero extent holds none.
type extent struct {
	lo, hi float64
	filled bool
}

// with returns e, widened to hold those of the values that are finite.
func (e extent) with(values ...float64) extent {
	for _, v := range values {
		if !finite(v) {
			continue
		}
		if !e.filled {
			e = extent{v, v, true}
		}
		e.lo, e.hi = min(e.lo, v), max(e.hi, v)
	}
	return e
}

// constant reports whether the values differ by no more than rounding.
func (e extent) constant() bool {
	return e.hi-e.lo <= 1e-12*max(-e.lo, e.hi, 1e-280)
}

// fraction maps the extent onto [0, 1], or onto 0.5 if it is constant.
func (e extent) fraction(v float64) float64 {
	switch {
	case !finite(v):
		return math.NaN()
	case e.constant():
		return 0.5
	}
	return (v - e.lo) / (e.hi - e.lo)
}

// format prints v with enough digits to resolve a hundredth of the extent.
func (e extent) format(v float64) string {
	digits := 6
	if !e.constant() {
		if math.Abs(v) < 1e-6*(e.hi-e.lo) { // what float32 arithmetic leaves of a zero
			return "0"
		}
		digits = 3 + int(max(0, math.Log10(math.Abs(v)/(e.hi-e.lo))+0.5))
	}
	if size := math.Abs(v); size >= 1 && size < 1e7 {
		digits = max(digits, 1+int(math.Log10(size))) // rounds no whole digit away
	}
	return number(v, digits)
}

// number prints v to at most the given significant digits.
func number(v float64, digits int) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size >= 1e-4 && size < 1e7:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v, 'e', -1, 64))
}

// An axis places values along one side of a chart.
type axis struct {
	extent // of the logarithms, if log is set
	log    bool
	title  string
	ticks  []tick
}

type tick struct {
	value float64
	text  string
}

func numberTick(v float64) tick { return tick{v, number(v, 14)} }

// position returns how far along the axis v lies, from 0 to 1.
func (a axis) position(v float64) float64 {
	if a.log {
		v = math.Log10(v)
	}
	return a.fraction(v)
}

// linearAxis returns an axis that covers e, with ticks at the multiples of a
// round step no smaller than minStep.
func linearAxis(title string, e extent, minStep float64) axis {
	if e.constant() {
		margin := max(math.Abs(e.lo)/10, minStep)
		if margin < 1e-280 {
			e = e.with(0, 1)
		}
		e = e.with(e.lo-margin, e.hi+margin)
	}
	step := roundStep(max((e.hi-e.lo)/6, minStep))
	a := axis{extent: e, title: title}
	// Reach out to the next tick where that wastes little room.
	for i := math.Ceil(e.lo/step - 0.5); i <= e.hi/step+0.5; i++ {
		a.ticks = append(a.ticks, numberTick(i*step))
		a.extent = a.with(i * step)
	}
	return a
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that reaches v.
func roundStep(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= v*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// logAxis returns a logarithmic axis that covers e, which must be positive.
func logAxis(title string, e extent) axis {
	a := axis{extent: extent{}.with(math.Log10(e.lo), math.Log10(e.hi)), log: true, title: title}
	factors := []float64{1, 2, 5}
	if a.hi-a.lo > 2.5 {
		factors = factors[:1]
	}
	stride := max(1, math.Ceil((a.hi-a.lo)/6))
	for exponent := math.Floor(a.lo/stride) * stride; exponent <= a.hi+1; exponent += stride {
		for _, factor := range factors {
			a.ticks = append(a.ticks, numberTick(factor*math.Pow(10, exponent)))
		}
	}
	outside := func(t tick) bool { return !(t.value >= e.lo*(1-1e-9) && t.value <= e.hi*(1+1e-9)) }
	if a.ticks = slices.DeleteFunc(a.ticks, outside); len(a.ticks) < 2 {
		a.ticks = slices.DeleteFunc(linearAxis(title, e, 0).ticks, outside)
	}
	if len(a.ticks) == 0 {
		a.ticks = []tick{numberTick(e.lo)}
	}
	return a
}

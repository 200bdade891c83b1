package dataset

import (
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// tickWords, like clockWords, are in the name of a column that counts samples or times them.
var tickWords = wordList{"sample", "frame", "packet", "idx", "unnamed", "sec", "secs", "seconds", "micros", "milliseconds", "microseconds"}

// takeWords, like subjectWords, are in the name of a column that numbers whole recordings.
var takeWords = wordList{"take", "run", "rep", "repetition", "segment"}

// keepChannels leaves out the columns that measure nothing.
func (log *Log) keepChannels(o Options) {
	log.Columns = slices.DeleteFunc(log.Columns, func(c Column) bool {
		var reason string
		switch {
		case c.Kept:
			return false
		case log.isClock(&c):
			reason = "it looks like a timestamp or a counter"
		case namesTakes(&c):
			reason = "it looks like the number of a recording or a subject"
		default:
			return false
		}
		log.Notices = append(log.Notices, leftOut(c.Name, reason+"; if it is a channel, list it in "+o.spell("Keep", "")))
		return true
	})
}

// isClock reports whether a column rises as a clock does. That may start anew or wrap around, and jitter.
// A sensor that drifts also falls with its noise, or stands still, or changes its pace.
func (log *Log) isClock(c *Column) bool {
	const (
		enough       = 1 << 14 // steps
		risesPerFall = 7       // as in a counter of three bits
		jittery      = 2       // the same, if the name tells
		epoch        = 1e9     // seconds since 1970, and any finer unit
	)
	var steps []float64
	rises, falls := 0, 0
	for _, r := range log.Recordings {
		for row := r.Start + 1; row < r.End; row++ {
			step := c.Numbers[row] - c.Numbers[row-1]
			if rises, falls = rises+arith.OneIf(step > 0), falls+arith.OneIf(step < 0); step >= 0 && len(steps) < enough {
				steps = append(steps, step)
			}
		}
	}
	tells := func(word string) bool { return tickWords.has(word) || clockWords.has(word) && word != "t" } // T_oil is a temperature
	if c.Name == "t" || slices.ContainsFunc(nameWords(c.Name), tells) || c.Numbers[0] >= epoch {
		return rises > jittery*falls
	}
	return rises >= risesPerFall*max(falls, 1) && 2*rises > len(steps) && keepsPace(steps)
}

// keepsPace reports whether steps are all alike, or else differ only by a jitter that evens out over many.
func keepsPace(steps []float64) bool {
	const stride, exact, loose = 32, 0.02, 0.35
	var strides []float64
	for chunk := range slices.Chunk(steps[:len(steps)/stride*stride], stride) {
		sum := 0.0
		for _, step := range chunk {
			sum += step
		}
		strides = append(strides, sum)
	}
	short := scatter(steps)
	return short < exact || len(strides) > 1 && scatter(strides) < min(loose, short/2)
}

// scatter returns how far four in five values lie from their median at most, as a share of that. It overwrites them.
func scatter(values []float64) float64 {
	usual := upperMedian(values)
	for i, v := range values {
		values[i] = math.Abs(v/usual - 1)
	}
	slices.Sort(values)
	return values[len(values)*4/5]
}

// namesTakes reports whether a column has a telling name, and whole numbers that seldom change.
func namesTakes(c *Column) bool {
	const rowsPerChange = 8
	words := nameWords(c.Name)
	if len(words) == 0 {
		return false
	}
	if last := words[len(words)-1]; !idWords.has(last) && !subjectWords.has(last) && !takeWords.has(last) {
		return false
	}
	changes := 0
	for row, v := range c.Numbers {
		if hasFraction(v) {
			return false
		}
		changes += arith.OneIf(row > 0 && v != c.Numbers[row-1])
	}
	return rowsPerChange*changes < len(c.Numbers)
}

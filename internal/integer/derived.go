package integer

import (
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// A derivation makes a row's derived values. Each of its records reads one column, and sets derived value number to.
type derivation struct {
	count    int
	cycles   []cycle
	limits   []limit
	lookups  []lookup // of categories
	searches []search // of numbers
	keys     []int32
	entries  []uint32
}

// A cycle divides a period into parts. Its start is the place in the period of the least int32.
type cycle struct{ column, to, period, parts, start uint32 }

type limit struct {
	column, to      uint32
	least, greatest int32
}

// A lookup has an entry for each of count codes, and then one for any other.
type lookup struct{ column, to, count, entry uint32 }

// A search is a lookup whose code is a number's place among some keys.
type search struct{ column, to, count, entry, key uint32 }

// add appends the values that d derives from a column in some unit, and returns their units.
func (v *derivation) add(p *program.Program, d program.Derived, from Unit) ([]Unit, error) {
	column, to := uint32(d.Value), uint32(v.count)
	v.count += d.Width()
	switch d.Kind {
	case encode.Limited:
		v.limits = append(v.limits, limit{column, to, from.Quantize(d.Least), from.Quantize(d.Greatest)})
		return []Unit{from}, nil
	case encode.Cycle:
		exact := d.Unit * d.Count / from.Step
		period := math.Round(exact)
		if period < 2 || period > math.MaxInt32 || d.Count > math.MaxInt32 || d.Count != math.Floor(d.Count) {
			return nil, errors.New("a cycle of dates does not fit 32 bits")
		}
		start := math.Mod(math.Round(math.Mod(from.Origin/from.Step, exact))+math.MinInt32, period)
		v.cycles = append(v.cycles, cycle{column, to, uint32(period), uint32(d.Count), uint32(start+period) % uint32(period)})
		return []Unit{{Step: 1}}, nil
	}
	key := uint32(len(v.keys))
	for _, k := range d.Keys {
		v.keys = append(v.keys, from.Quantize(k))
	}
	units := make([]Unit, d.Width())
	for i := range units {
		count, entry := uint32(d.Values.Cols-1), uint32(len(v.entries))
		if len(d.Keys) == 0 {
			v.lookups = append(v.lookups, lookup{column - uint32(len(p.Numbers)), to + uint32(i), count, entry})
		} else {
			v.searches = append(v.searches, search{column, to + uint32(i), count, entry, key})
		}
		values := d.Values.Row(i)
		least, greatest := float64(slices.Min(values)), float64(slices.Max(values))
		units[i] = Unit{max(greatest-least, math.SmallestNonzeroFloat32) / math.MaxUint16, least}
		for _, x := range values {
			v.entries = append(v.entries, uint32(units[i].Quantize(float64(x))))
		}
	}
	return units, nil
}

func (v *derivation) derive(derived, numbers, categories []int32) {
	for _, c := range v.cycles {
		if derived[c.to] = numbers[c.column]; derived[c.to] != Missing {
			time := uint32(numbers[c.column]) ^ 1<<31
			derived[c.to] = int32(ratio((time%c.period+c.start)%c.period, c.parts, c.period))
		}
	}
	for _, l := range v.limits {
		if derived[l.to] = numbers[l.column]; derived[l.to] != Missing {
			derived[l.to] = min(max(numbers[l.column], l.least), l.greatest)
		}
	}
	for _, l := range v.lookups {
		derived[l.to] = int32(v.entries[l.entry+min(code(categories, l.column), l.count)])
	}
	for _, s := range v.searches {
		place, found := slices.BinarySearch(v.keys[s.key:][:s.count], numbers[s.column])
		if !found {
			place = int(s.count)
		}
		derived[s.to] = int32(v.entries[int(s.entry)+place])
	}
}

// code returns that of a category. A missing one has a code above all others.
func code(categories []int32, column uint32) uint32 {
	if categories == nil {
		return math.MaxUint32
	}
	return uint32(categories[column])
}

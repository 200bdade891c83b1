package dataset

import (
	"math"
	"testing"
)

func TestStamps(t *testing.T) {
	const rows, inOrder, shuffled = 100, 1, 37
	for _, c := range []struct {
		name         string
		first, order int64
		keep         []string
		want         bool
	}{
		{"time", 0, inOrder, nil, true},
		{"seen", 1_700_000_000, inOrder, nil, true},
		{"created_at", 1_700_000_000_000, shuffled, nil, true},
		{"OrderDate", 20240101, shuffled, nil, true},
		{"time", 0, inOrder, []string{"time"}, false},
		{"response time", 0, shuffled, nil, false},
		{"revenue", 1_700_000_000, shuffled, nil, false},
		{"height", 0, inOrder, nil, false},
	} {
		text := withColumn(c.name, rows, func(i int) any { return c.first + int64(i)*c.order%rows*3 })
		table := mustRead(t, text, Options{Keep: c.keep})
		schema := table.Schema()
		schema.Fields[0].Extent = table.Columns[0].Extent()
		checker := NewChecker(schema)
		later, earlier := checker.Check([]float64{float64(c.first) + 1e6, math.NaN()}), checker.Check([]float64{float64(c.first) - 1e6, math.NaN()})
		if c.want && table.Counters() == nil || (later.Len() == 0) != c.want || earlier.Len() != 1 {
			t.Errorf("%+v: the counters are %v, with %d warnings for a later value and %d for an earlier", c, table.Counters(), later.Len(), earlier.Len())
		}
	}
}

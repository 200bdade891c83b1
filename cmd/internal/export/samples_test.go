package export

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/rowlist"
)

// A sample is a model, and rows on which its exports must agree with it.
type sample struct {
	Name      string
	model     *pith.Model
	rows      []pith.Row
	tolerance float64
}

// docs/embedding.md states these tolerances.
const (
	tolerance = 1e-5

	// A Gaussian multiplies the rounding error of a distance by distance/width².
	// That is large for the widths of Options.R, and for a row far from all centres.
	steepTolerance = 1e-3
)

var samples = sync.OnceValue(func() (all []sample) {
	spam := must(dataset.ReadFile("../../../testdata/spam.csv", dataset.Options{}))
	tables := map[string]*dataset.Table{
		"iris":  must(dataset.ReadFile("../../../testdata/iris.csv", dataset.Options{})),
		"spam":  spam.Pick(newRand().Perm(spam.Rows())[:1000]),
		"mixed": mixedTable(),
	}
	add := func(name string, t *dataset.Table, o pith.Options) {
		s := sample{name, must(pith.Fit(context.Background(), t, o)), rowsOf(t), tolerance}
		if o.R > 0 {
			s.tolerance = steepTolerance
		}
		all = append(all, s)
		if strings.HasPrefix(name, "iris") {
			if o.Method == pith.SOM {
				s.tolerance = steepTolerance
			}
			s.Name, s.rows = name+"_far", []pith.Row{{Numbers: []float64{1e300, 3, 1, 1}}, {Numbers: []float64{5, 3, -1e300, 1}}}
			all = append(all, s)
		}
	}
	for table, t := range tables {
		for method, o := range map[string]pith.Options{
			"sim":            {},
			"entropy":        {Method: pith.Entropy, Hidden: []int{13, 7}},
			"std":            {Method: pith.STD, Hidden: []int{30}},
			"compact":        {Compact: true},
			"compact_som":    {Method: pith.SOM, Compact: true, Hidden: []int{16}},
			"som":            {Method: pith.SOM},
			"literal":        {Method: pith.SOM, Literal: true},
			"narrow":         {Method: pith.SOM, Paper: true, R: 1},
			"narrow_literal": {Method: pith.SOM, Paper: true, Literal: true, R: 1},
		} {
			add(table+"_"+method, t, o)
		}
	}
	for name, o := range map[string]pith.Options{"sim": {}, "som": {Method: pith.SOM, Quick: true}, "compact": {Compact: true, Quick: true}} {
		add("sales_"+name, salesTable(math.Exp), o)
		add("offset_"+name, salesTable(func(level float64) float64 { return 1e9 - level }), o)
	}
	add("magnitudes_curves", magnitudesTable(), pith.Options{Quick: true})
	add("magnitudes_scalings", magnitudesTable(), pith.Options{Method: pith.SOM, Hidden: []int{16}, Quick: true})
	subjects, patients := mixedTable(), dataset.Column{Name: "patient", Categories: strings.Split("abcdefghijklmnopqrstuvwx", "")}
	for row := range subjects.Rows() {
		patients.Codes = append(patients.Codes, int32(row%len(patients.Categories)))
	}
	subjects.Columns = slices.Insert(subjects.Columns, 0, patients)
	add("subjects", subjects, pith.Options{Quick: true})
	for _, name := range []string{"sim", "som", "compact"} {
		m := must(pith.Load("../../../testdata/v1/" + name + ".pith"))
		all = append(all, sample{"version1_" + name, m, version1Rows(m.Encoding().Schema()), tolerance})
	}
	text := mixedTable()
	text.Columns = slices.DeleteFunc(text.Columns, func(c dataset.Column) bool { return c.Codes == nil })
	add("text_only", text, pith.Options{Hidden: []int{8}})
	slices.SortFunc(all, func(a, b sample) int { return strings.Compare(a.Name, b.Name) })
	return all
})

func sampleNamed(name string) sample {
	return samples()[slices.IndexFunc(samples(), func(s sample) bool { return s.Name == name })]
}

// Numeric tells a driver which kind of function to call.
func (s sample) Numeric() bool { return s.model.Numeric() }

// awkward names would end a literal or a comment, or hide code, if they were printed as they are.
var awkward = slices.Sorted(slices.Values([]string{
	`"; panic(0) //`, `back\`, "new\nline\r", "nul", "nul\x00x", "*/ stop /*", "what??/", "`{{.}}%s",
	"é1世界", "\u202eright\u2066", "\ufeff\x7f", strings.Repeat("long", 1100),
}))

// mixedTable has awkward names throughout, missing values, a large offset and a constant.
func mixedTable() *dataset.Table {
	const rows = 600
	t := &dataset.Table{Label: "class", Classes: awkward, Columns: []dataset.Column{
		{Categories: awkward}, {}, {}, {Categories: []string{"back", "nul", "other"}}, {}, {},
	}}
	rng := newRand()
	for row := range rows {
		class := row % len(awkward)
		near := float64(class) + rng.NormFloat64()/2
		t.Labels = append(t.Labels, class)
		for j, value := range []float64{float64((class + rng.IntN(2)) % len(awkward)), 1e9 + near, math.Exp(near), float64(rng.IntN(3)), rng.Float64(), 7} {
			code := int32(value)
			if j < 4 && rng.IntN(10) == 0 {
				code, value = -1, math.NaN()
			}
			if c := &t.Columns[j]; c.Categories != nil {
				c.Codes = append(c.Codes, code)
			} else {
				c.Numbers = append(c.Numbers, value)
			}
		}
	}
	for j := range t.Columns {
		t.Columns[j].Name = awkward[2*j] + awkward[2*j+1]
	}
	return t
}

// salesTable has a number to predict, and the columns that values are derived
// from: a date, many categories, and codes.
func salesTable(amount func(level float64) float64) *dataset.Table {
	const rows, towns, stores = 1500, 80, 40
	rng := newRand()
	effects := make([]float64, towns)
	for i := range effects {
		effects[i] = rng.NormFloat64() / 2
	}
	text := []byte("when,town,store,sales\n")
	for range rows {
		when, town, store := time.Unix(1.6e9+rng.Int64N(1e8), 0).UTC(), rng.IntN(towns), rng.IntN(stores)
		level := effects[town] + effects[store] + float64(when.Hour()/12+int(when.Weekday())/5)/2
		text = fmt.Appendf(text, "%s,town %d,%d,%f\n", when.Format(time.DateTime), town, 7*store, amount(level))
	}
	return must(dataset.Read(bytes.NewReader(text), dataset.Options{}))
}

// rowsOf returns a table's rows, and then some that are unlike them.
func rowsOf(t *dataset.Table) []pith.Row {
	rows := make([]pith.Row, t.Rows())
	for i := range rows {
		for _, c := range t.Columns {
			switch row := &rows[i]; {
			case c.Codes == nil:
				row.Numbers = append(row.Numbers, c.Numbers[i])
			case c.Codes[i] < 0:
				row.Categories = append(row.Categories, "")
			default:
				row.Categories = append(row.Categories, c.Categories[c.Codes[i]])
			}
		}
	}
	for _, value := range []float64{math.NaN(), -1, 4e9} {
		rows = append(rows, pith.Row{
			Numbers:    slices.Repeat([]float64{value}, len(rows[0].Numbers)),
			Categories: slices.Repeat([]string{"unknown"}, len(rows[0].Categories)),
		})
	}
	return rows
}

// version1Rows returns the rows that go with the files of version 1.
func version1Rows(schema dataset.Schema) []pith.Row {
	var rows [][]float64
	scanner := must(dataset.NewScanner(bytes.NewReader(must(os.ReadFile("../../../testdata/v1/rows.csv"))), schema, false))
	for scanner.Scan() {
		rows = append(rows, slices.Clone(scanner.Row()))
	}
	return rowsOf(rowlist.Table(schema, rows))
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

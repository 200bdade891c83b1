package anomaly

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/rowlist"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// linkedRows have columns that each follow one of some causes.
func linkedRows(count, columns, causes int) (schema dataset.Schema, rows [][]float64) {
	for j := range columns {
		schema.Fields = append(schema.Fields, dataset.Field{Name: "x" + strconv.Itoa(j)})
	}
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float64, causes)
	for range count {
		for i := range values {
			values[i] = rng.NormFloat64()
		}
		row := make([]float64, columns)
		for j := range row {
			row[j] = values[j%causes] + rng.NormFloat64()/8
		}
		rows = append(rows, row)
	}
	return schema, rows
}

// fitLinked fits a compact detector to columns that each follow one of two causes. It returns further rows of that kind.
func fitLinked(t *testing.T, directions int) (*Detector, dataset.Schema, [][]float64) {
	const learned, spare = 1200, 400
	schema, rows := linkedRows(learned+spare, 12, 2)
	plan := Plan{som.Options{Grid: som.Grid{Width: 2, Height: 1}}, directions}
	d, err := FitCompact(t.Context(), kernels.NewEngine(1), rowlist.Table(schema, rows[:learned]), Scaling, 0, plan)
	if err != nil {
		t.Fatal(err)
	}
	return d, schema, rows[learned:]
}

// flaggedShare changes a copy of each row first.
func flaggedShare(d *Detector, rows [][]float64, change func(row []float64)) (share float64) {
	s := d.NewScorer()
	for _, row := range rows {
		row = slices.Clone(row)
		change(row)
		if _, flagged := s.Score(row); flagged {
			share += 1 / float64(len(rows))
		}
	}
	return share
}

func TestDirectionsExposeABrokenLink(t *testing.T) {
	stray := func(row []float64) { row[3] -= math.Copysign(1.5, row[3]) }
	blind, _, rows := fitLinked(t, 0)
	d, _, _ := fitLinked(t, 2)
	if with, without := flaggedShare(d, rows, stray), flaggedShare(blind, rows, stray); with < 0.9 || without > 0.1 {
		t.Errorf("flagged %.2f with directions, and %.2f without", with, without)
	}
	s, row := d.NewScorer(), rows[0]
	for j := range row {
		row[j] = 2
	}
	row[3] = 0
	if _, flagged := s.Score(row); !flagged || !slices.Equal(s.Blame(make([]int, 0, 3), row), []int{3}) {
		t.Error("the stray column is not blamed alone")
	}
}

func TestWideTableHasDirectionsByDefault(t *testing.T) {
	const learned, spare = 400, 200
	schema, rows := linkedRows(learned+spare, mostWhitened+12, 10)
	d, err := Fit(t.Context(), kernels.NewEngine(1), rowlist.Table(schema, rows[:learned]), 0)
	if err == nil {
		d, err = New(d.encoding.Schema(), d.Parts())
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, gaps := range []int{0, 50} {
		hide := func(row []float64) { copy(row[20:], slices.Repeat([]float64{math.NaN()}, gaps)) }
		stray := func(row []float64) {
			hide(row)
			for j := range 3 {
				row[j] -= math.Copysign(1.5, row[j])
			}
		}
		if found, mistaken := flaggedShare(d, rows[learned:], stray), flaggedShare(d, rows[learned:], hide); found < 0.9 || mistaken > 0.04 {
			t.Errorf("with %d gaps, flagged %.2f of the rows with broken links, and %.2f of the normal ones", gaps, found, mistaken)
		}
	}
}

func TestGapsRaiseNoAlarmsAlongDirections(t *testing.T) {
	d, _, rows := fitLinked(t, 2)
	for _, gaps := range []int{0, 1, 4, 8} {
		share := flaggedShare(d, rows, func(row []float64) { copy(row, slices.Repeat([]float64{math.NaN()}, gaps)) })
		if share > 0.03 {
			t.Errorf("with %d gaps, %.3f of normal rows are flagged", gaps, share)
		}
	}
}

func TestCompactDetectorStaysInBytesThroughUpdates(t *testing.T) {
	d, schema, rows := fitLinked(t, 2)
	for _, shift := range []float64{0, 3} { // an adjustment, and then new units
		for _, row := range rows {
			row[0] += shift
		}
		var err error
		if d, err = d.Update(t.Context(), kernels.NewEngine(1), schema, rows); err != nil {
			t.Fatal(err)
		}
		for _, values := range []tensor.Matrix{d.parts.Units, d.parts.Directions} {
			rounded := values.Clone()
			roundTo(rounded, byteStep(rounded, 0x1p-15))
			if !slices.Equal(rounded.Row(1), values.Row(1)) || d.parts.Units.Rows != 2 {
				t.Errorf("after a shift of %v, %d units have %v", shift, d.parts.Units.Rows, values.Row(1))
			}
		}
	}
}

func TestNewRefusesDirectionsThatDoNotFit(t *testing.T) {
	d, schema, _ := fitLinked(t, 2)
	for name, damage := range map[string]func(*Parts){
		"":       func(*Parts) {},
		"rows":   func(p *Parts) { p.Directions = p.Directions.RowRange(0, 3) },
		"length": func(p *Parts) { p.Directions.Row(0)[0] = 1 },
		"grid":   func(p *Parts) { p.Grid.Width, p.Grid.Height = -2, -1 },
	} {
		p := d.Parts()
		p.Directions = p.Directions.Clone()
		damage(&p)
		if _, err := New(schema, p); (err == nil) != (name == "") {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestPlansHaveADirectionForEachCause(t *testing.T) {
	const columns, rows, room = 80, 600, 20 // for units and directions
	for causes, want := range map[int][2]int{0: {4, 8}, 12: {12, 13}} {
		table, rng := &dataset.Table{Columns: make([]dataset.Column, columns)}, rand.New(rand.NewPCG(1, 1))
		for range rows {
			values := make([]float64, causes+1)
			for i := range causes {
				values[i] = 4 * rng.NormFloat64()
			}
			for j := range table.Columns {
				c := &table.Columns[j]
				c.Name, c.Numbers = strconv.Itoa(j), append(c.Numbers, values[j%max(causes, 1)]+rng.NormFloat64())
			}
		}
		e := kernels.NewEngine(1)
		smallest, err := FitCompact(t.Context(), e, table, Scaling, 0, SmallestPlan(som.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		plans, _ := smallest.LargerPlans(t.Context(), e, table, som.Options{})
		if best := plans[slices.IndexFunc(plans, func(p Plan) bool { return p.Grid.Units()+p.Directions <= room })]; best.Directions < want[0] || best.Directions > want[1] {
			t.Errorf("%d causes get %d directions and a grid of %v", causes, best.Directions, best.Grid)
		}
	}
}

func TestCoveringRaisesTheThresholdOnlyAsNeeded(t *testing.T) {
	d, schema, rows := fitLinked(t, 2)
	s, own := d.NewScorer(), flaggedShare(d, rows, func([]float64) {})
	for _, excess := range []float64{0.9, 1.1} {
		other := func(row []float64) float64 {
			score, _ := s.Score(row)
			return excess * score
		}
		threshold, share := d.Covering(kernels.NewEngine(1), rowlist.Table(schema, rows), other).parts.Threshold, 0.0
		for _, row := range rows {
			if other(row) > threshold {
				share += 1 / float64(len(rows))
			}
		}
		if threshold < d.parts.Threshold || threshold > max(excess, 1)*d.parts.Threshold || share > own {
			t.Errorf("scores of %v times as much take the threshold from %v to %v, and flag %v for %v", excess, d.parts.Threshold, threshold, share, own)
		}
	}
}

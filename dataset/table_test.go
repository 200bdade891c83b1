package dataset

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"
)

func TestPick(t *testing.T) {
	picked := mustRead(t, plain, Options{}).Pick([]int{2, 0})
	if got, want := contents(picked), "[-3.25 1.5] [blue red] [1 1] [a b] [0 0]"; got != want || picked.Rows() != 2 {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFromRows(t *testing.T) {
	table, err := FromRows([]float32{1, 2, float32(math.NaN()), 4}, 2, []string{"10", "9"})
	if err != nil {
		t.Fatal(err)
	}
	file := mustRead(t, "1,2,10\n,4,9\n", Options{})
	if contents(table) != contents(file) || !reflect.DeepEqual(table.Layout.Columns, file.Layout.Columns) {
		t.Errorf("got %+v, want %+v", table, file)
	}

	for want, c := range map[string]struct {
		x      []float32
		cols   int
		labels []string
	}{
		"not 0":            {[]float32{1}, 0, nil},
		"no data rows":     {nil, 1, nil},
		"whole rows":       {[]float32{1, 2, 3}, 2, nil},
		"labels for 2":     {[]float32{1, 2}, 1, []string{"a"}},
		"row 2, column 1":  {[]float32{1, float32(math.Inf(1))}, 1, nil},
		"row 2: the label": {[]float32{1, 2}, 1, []string{"a", ""}},
		"two classes":      {[]float32{1, 2}, 1, []string{"a", "a"}},
	} {
		_, err := FromRows(c.x, c.cols, c.labels)
		wantError(t, err, want)
	}
}

func TestSchemaSurvivesJSON(t *testing.T) {
	want := mustRead(t, plain, Options{}).Schema()
	data, _ := json.Marshal(want)
	var got Schema
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and error %v, want %+v", got, err, want)
	}
}

func TestValidate(t *testing.T) {
	x := []Field{{Name: "x"}}
	for want, s := range map[string]Schema{
		"no input":         {},
		"no name":          {Fields: []Field{{}}},
		"two columns":      {Fields: x, Label: "x"},
		"not 0":            {Fields: []Field{{Name: "x", Categories: []string{}}}},
		"twice":            {Fields: []Field{{Name: "x", Categories: []string{"a", "a"}}}},
		"lacks the column": {Fields: x, Layout: Layout{Columns: []string{"y"}}},
		"decimal mark":     {Fields: x, Layout: Layout{Decimal: "dot"}},
	} {
		wantError(t, s.Validate(), want)
	}
}

func TestValidateRefusesInconsistentTables(t *testing.T) {
	for name, damage := range map[string]func(*Table){
		"length":         func(t *Table) { t.Columns[1].Codes = t.Columns[1].Codes[:1] },
		"code":           func(t *Table) { t.Columns[1].Codes[0] = 1 },
		"name":           func(t *Table) { t.Classes[0] = "caf\xe9" },
		"label":          func(t *Table) { t.Labels[0] = 2 },
		"pair of labels": func(t *Table) { t.Targets = []float64{1, 2} },
		"target":         func(t *Table) { t.Labels, t.Classes, t.Targets = nil, nil, []float64{1, math.NaN()} },
		"group":          func(t *Table) { t.Groups = []int32{0, -2} },
		"group count":    func(t *Table) { t.Groups = []int32{0} },
		"time":           func(t *Table) { t.Times = []float64{0, math.Inf(1)} },
		"time count":     func(t *Table) { t.Times = []float64{} },
		"value":          func(t *Table) { t.Columns[0].Numbers[0] = math.Inf(1) },
	} {
		table := &Table{
			Columns: []Column{{Name: "n", Numbers: []float64{1, 2}}, {Name: "c", Categories: []string{"a"}, Codes: []int32{0, -1}}},
			Classes: []string{"x", "y"}, Labels: []int{0, 1},
		}
		if err := table.Validate(); err != nil {
			t.Fatal(err)
		}
		if damage(table); table.Validate() == nil {
			t.Errorf("a wrong %s passes", name)
		}
	}
}

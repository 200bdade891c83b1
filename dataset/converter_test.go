package dataset

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func TestConverterValues(t *testing.T) {
	type plan string
	const (
		numbers = "v,y\n1.5,a\n2,b\n"
		german  = "v;y\n1,5;a\n2;b\n"
		words   = "v,y\n0.1,a\n007,b\n7,a\n9007199254740993,b\nNew York,a\nTRUE,b\n"
		dates   = "v,y\n31/01/2024,a\n30/01/2024,b\n"
		times   = "v,y\n09:30,a\n10:15,b\n"
	)
	paris := time.FixedZone("", 3600)
	for _, c := range []struct {
		training string
		value    any
		want     string // the value, or part of the error
	}{
		{numbers, 2.5, "[2.5]"}, {numbers, float32(0.5), "[0.5]"}, {numbers, int8(-3), "[-3]"}, {numbers, uint64(1 << 60), "[1.152921504606847e+18]"},
		{numbers, json.Number("1e3"), "[1000]"}, {numbers, " $1,234.5 ", "[1234.5]"}, {numbers, "1,5", "[1.5]"},
		{numbers, nil, "[NaN]"}, {numbers, math.NaN(), "[NaN]"}, {numbers, "None", "[NaN]"},
		{numbers, math.Inf(1), "is infinite"}, {numbers, json.Number("1e999"), "is infinite"}, {numbers, true, `column "v": "true" is not a number`},
		{numbers, time.Time{}, "is not a number"}, {numbers, []any{1}, "not []interface {}"},
		{german, "1.234", "[1234]"}, {german, json.Number("1.234"), "[1.234]"}, {german, 1.234, "[1.234]"},
		{words, float32(0.1), "[0]"}, {words, "007", "[1]"}, {words, 7.0, "[2]"}, {words, 7, "[2]"},
		{words, json.Number("9007199254740993"), "[3]"}, {words, int64(9007199254740993), "[3]"},
		{words, plan("new_york"), "[4]"}, {words, true, "[5]"}, {words, false, "[NaN]"},
		{"v,y\nNo,a\nYes,b\n", true, "[1]"}, {"v,y\nN,a\nY,b\n", false, "[0]"}, {"v,y\nF,a\nM,b\n", false, "[NaN]"},
		{dates, "02/01/1970", "[86400]"}, {dates, "01/13/1970", "[1.0368e+06]"}, {dates, time.Date(1970, 1, 2, 1, 0, 0, 5e8, paris), "[86400.5]"},
		{dates, 86400, "is not a date"},
		{times, "1 AM", "[3600]"}, {times, time.Date(2024, 5, 6, 1, 0, 1, 0, paris), "[3601]"},
	} {
		var o Options
		if c.training == words {
			o.Categories = []string{"v"}
		}
		row := []float64{-1}
		err := NewConverter(mustRead(t, c.training, o).Schema()).Convert(row, map[string]any{"v": c.value})
		if c.want[0] != '[' {
			wantError(t, err, c.want)
		} else if got := fmt.Sprint(row); got != c.want || err != nil {
			t.Errorf("%T %[1]v: got %s and error %v, want %s", c.value, got, err, c.want)
		}
	}
}

// One converter reads all the rows, so that none may be matched as an earlier one was.
func TestConverterNames(t *testing.T) {
	converter := NewConverter(Schema{Fields: []Field{{Name: "who", Unused: true}, {Name: "Length (cm)"}, {Name: "Mass"}}})
	for _, c := range [][2]string{
		{`{"Length (cm)": 1, "Mass": 2, "mass": 3, "who": {}}`, "[NaN 1 2]"},
		{`{"length_cm": 3, "MASS": 4, "x": 0}`, "[NaN 3 4]"},
		{`{"length_cm": 5, "MASS": null, "x": 0}`, "[NaN 5 NaN]"},
		{`{"length_cm": 3, "MASS": 4, "mass": 0}`, `columns "MASS" and "mass" could both be "Mass"`},
		{`{"length_cm": 3, "MASS": 4, "x": 0, "mass": 0}`, "could both be"},
		{`{"length_cm": 3, "weight": 4, "x": 0}`, `the row lacks 1 column that the model needs: "Mass"`},
		{`null`, `needs: "Length (cm)", "Mass"`},
	} {
		var fields map[string]any
		if err := json.Unmarshal([]byte(c[0]), &fields); err != nil {
			t.Fatal(err)
		}
		row := make([]float64, 3)
		if err := converter.Convert(row, fields); !strings.HasPrefix(c[1], "[") {
			wantError(t, err, c[1])
		} else if got := fmt.Sprint(row); got != c[1] || err != nil {
			t.Errorf("%s: got %s and error %v, want %s", c[0], got, err, c[1])
		}
	}
}

package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

// codes are cells of a text column, each with the JSON that a service might get for it.
// The first knownCodes are in training, and each has a class of its own.
var codes = [][2]string{
	{"007", `"007"`}, {"7", `7`}, {"3.1", `3.1`}, {"3.10", `"3.10"`}, {"1,234", `"1,234"`}, {"1234", `1234`},
	{"9007199254740993", `"9007199254740993"`}, {"9007199254740992", `9007199254740992`}, {"True", `true`}, {"None", `"None"`},
	{"New York", `"New York"`}, {"Évry", `"\u00c9vry"`}, {"a", `"a"`}, {"A", `"A"`}, {"=1+1", `"=1+1"`}, {"5\" \ndisk", `"5\" \ndisk"`},

	{"1234.0", `1.234e3`}, {" NEW_YORK ", `" NEW_YORK "`}, {"ÉVRY", `"ÉVRY"`}, {"false", `false`}, {"8", `8`}, {"", `null`}, {"NA", `"NA"`},
}

const knownCodes = 16

func TestFieldsAFileAndBothExportsAgree(t *testing.T) {
	const trainingRows = 20 * knownCodes
	var (
		s       = sample{Name: "agreed"}
		records = [][]string{{"Post Code", "price", "day", "class"}}
		objects []string
	)
	for i, rng := 0, newRand(); i < trainingRows+5*len(codes); i++ {
		code := i % len(codes)
		if i < trainingRows {
			code = i % knownCodes
		}
		day, price := time.Date(2024, 1, 1+rng.IntN(365), 0, 0, 0, 0, time.UTC), float64(rng.IntN(4000))/4
		priceCell, priceJSON := fmt.Sprintf("$%.2f", price), fmt.Sprint(price)
		if rng.IntN(10) == 0 {
			price, priceCell, priceJSON = math.NaN(), "", "null"
		}
		records = append(records, []string{codes[code][0], priceCell, day.Format("02/01/2006"), fmt.Sprint("class ", code)})
		objects = append(objects, fmt.Sprintf(`{"day": %q, "id": %d, "post_code": %s, "price": %s}`, day.Format(time.RFC3339), i, codes[code][1], priceJSON))
		s.rows = append(s.rows, pith.Row{Numbers: []float64{price, float64(day.Unix())}, Categories: []string{codes[code][0]}})
	}
	file := func(records [][]string) *bytes.Buffer {
		var text bytes.Buffer
		must(0, csv.NewWriter(&text).WriteAll(records))
		return &text
	}
	table := must(dataset.Read(file(records[:1+trainingRows]), dataset.Options{}))
	s.model = must(pith.Fit(t.Context(), table, pith.Options{Hidden: []int{32}}))

	var want [][]float32
	must(s.model.PredictCSV(t.Context(), file(records), func(p pith.Prediction, probabilities []float32) error {
		if record := records[1+len(want)]; len(want) < trainingRows && p.Class != record[3] {
			t.Errorf("%q gives %s", record, p.Class)
		}
		want = append(want, slices.Clone(probabilities))
		return nil
	}))
	for _, useNumber := range []bool{false, true} {
		for i, object := range objects {
			var fields map[string]any
			decoder, got := json.NewDecoder(strings.NewReader(object)), make([]float32, knownCodes)
			if useNumber {
				decoder.UseNumber()
			}
			must(0, decoder.Decode(&fields))
			if must(s.model.PredictFields(fields, got)); !slices.Equal(got, want[i]) {
				t.Errorf("%s is read otherwise than %q", object, records[1+i])
			}
		}
	}
	runExports(t, s, func(t *testing.T, row int, got []float32) {
		if !near(got, want[row]) {
			t.Errorf("%q is read otherwise in a file", records[1+row])
		}
	})
}

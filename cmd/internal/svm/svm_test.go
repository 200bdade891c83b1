package svm

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/tensor"
)

func read(t testing.TB, path string) string {
	b, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(b)
}

// split prepares a table as testdata/README.md describes.
func split(t testing.TB, name string) (train tensor.Matrix, labels []int, test tensor.Matrix) {
	records, err := csv.NewReader(strings.NewReader(read(t, "../../../testdata/"+name+".csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	x := tensor.New(len(records)-1, len(records[0])-1)
	var classes []string
	var trainRows, testRows []int
	for i, record := range records[1:] {
		for j, field := range record[:x.Cols] {
			v, err := strconv.ParseFloat(field, 64)
			if err != nil {
				t.Fatal(err)
			}
			x.Row(i)[j] = float32(math.Log1p(v))
		}
		if !slices.Contains(classes, record[x.Cols]) {
			classes = append(classes, record[x.Cols])
		}
		if i%4 == 0 {
			trainRows, labels = append(trainRows, i), append(labels, slices.Index(classes, record[x.Cols]))
		} else {
			testRows = append(testRows, i)
		}
	}
	return x.Pick(trainRows), labels, x.Pick(testRows)
}

func TestAgreesWithScikitLearn(t *testing.T) {
	for _, name := range []string{"iris", "spam"} {
		train, labels, test := split(t, name)
		want := strings.Join(strings.Fields(read(t, "testdata/"+name+".golden")), "")
		if len(want) != test.Rows {
			t.Fatalf("%s: %d golden predictions for %d rows", name, len(want), test.Rows)
		}
		m, differences := Fit(train, labels), 0
		for i := range test.Rows {
			if m.Predict(test.Row(i)) != int(want[i]-'0') {
				differences++
			}
		}
		// Both solvers stop short of the optimum, which can tip a borderline row.
		if differences > test.Rows/1000 {
			t.Errorf("%s: %d of %d predictions differ", name, differences, test.Rows)
		}
	}
}

func TestSolutionIsOptimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 100 {
		x := tensor.New(2+rng.IntN(60), 1+rng.IntN(9))
		for i := range x.Data {
			x.Data[i] = float32(rng.IntN(4)) // coarse, so that rows repeat
		}
		signs := []float64{+1, -1}
		for len(signs) < x.Rows {
			signs = append(signs, signs[rng.IntN(2)])
		}
		kernel := scaledTo(x)
		weights, bias := solve(x, signs, kernel)

		sum := 0.0
		for i, w := range weights {
			sum += w
			output := bias
			for j, k := range kernel.against(x, x.Row(i)) {
				output += weights[j] * float64(k)
			}
			// The Karush-Kuhn-Tucker conditions.
			alpha, margin := signs[i]*w, signs[i]*output
			if alpha < 0 || alpha > cost || alpha < cost && margin < 1-tolerance || alpha > 0 && margin > 1+tolerance {
				t.Fatalf("trial %d, row %d: alpha %g with margin %g", trial, i, alpha, margin)
			}
		}
		if !(math.Abs(sum) < 1e-9) {
			t.Fatalf("trial %d: weights sum to %g", trial, sum)
		}
	}
}

func TestSmallTables(t *testing.T) {
	for name, test := range map[string]struct {
		x            []float32
		labels, want []int
	}{
		"one class":     {[]float32{1, 2}, []int{7, 7}, []int{7, 7}},
		"constant":      {[]float32{1, 1, 1}, []int{0, 1, 0}, []int{0, 0, 0}},
		"sparse labels": {[]float32{0, 5, 10}, []int{40, -3, 8}, []int{40, -3, 8}},
	} {
		m := Fit(tensor.Dense(len(test.x), 1, test.x), test.labels)
		for i, want := range test.want {
			if got := m.Predict(test.x[i : i+1]); got != want {
				t.Errorf("%s, row %d: got %d, want %d", name, i, got, want)
			}
		}
	}
}

func BenchmarkSpam(b *testing.B) {
	train, labels, test := split(b, "spam")
	for b.Loop() {
		m := Fit(train, labels)
		for i := range test.Rows {
			m.Predict(test.Row(i))
		}
	}
}

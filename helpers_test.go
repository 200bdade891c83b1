package pith_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

var background = context.Background()

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func readTable(name string) *dataset.Table {
	return must(dataset.ReadFile("testdata/"+name+".csv", dataset.Options{}))
}

func parse(text string) *dataset.Table {
	return must(dataset.Read(strings.NewReader(text), dataset.Options{}))
}

// floats returns the rows of a numeric table, and their classes.
func floats(t *dataset.Table) (rows []float32, labels []string) {
	for i, label := range t.Labels {
		for _, column := range t.Columns {
			rows = append(rows, float32(column.Numbers[i]))
		}
		labels = append(labels, t.Classes[label])
	}
	return rows, labels
}

// errorOn returns a model's error on a numeric table with the same classes.
func errorOn(m *pith.Model, t *dataset.Table) float64 {
	rows, _ := floats(t)
	classes, wrong := make([]int, t.Rows()), 0
	must(m, m.PredictBatch(rows, classes, nil))
	for i, class := range classes {
		if class != t.Labels[i] {
			wrong++
		}
	}
	return float64(wrong) / float64(t.Rows())
}

// deal splits a table into stratified parts of the given sizes.
func deal(t *dataset.Table, seed uint64, sizes ...int) (parts []*dataset.Table) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for _, rows := range dataset.Split(t.Labels, sizes, rng) {
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		parts = append(parts, t.Pick(rows))
	}
	return parts
}

func bytesOf(content io.WriterTo) []byte {
	var file bytes.Buffer
	must(content.WriteTo(&file))
	return file.Bytes()
}

// shop is a small table with a timestamp, a category and gaps. A row is "busy" if it is late or in town.
func shop() string {
	text := "time,place,rain,trade\n"
	for i := range 90 {
		place, rain, trade := []string{"town", "beach", "hills"}[i%3], fmt.Sprint(i*7%10), "quiet"
		if i%8 == 0 {
			rain = "NA"
		}
		if second := i * 37 % 90; second > 60 || place == "town" {
			trade = "busy"
		}
		text += fmt.Sprintf("%d,%s,%s,%s\n", 1_700_000_000+i*37%90, place, rain, trade)
	}
	return text
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one line with %q", err, want)
	}
}

// skipLong skips a test that would take minutes under emulation or the race detector.
func skipLong(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on a large table")
	}
}

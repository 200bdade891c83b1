package pith_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
)

// A subject is a model or a map, reduced to what the two have in common.
type subject struct {
	file   []byte
	answer func(row []float32) ([4]float64, error)
}

// A method makes subjects. step is called as its work goes on.
type method struct {
	fit  func(ctx context.Context, t *dataset.Table, seed uint64, threads int, step func()) (subject, error)
	read func(file []byte) (subject, error)
}

func modelSubject(m *pith.Model, err error) (subject, error) {
	if err != nil {
		return subject{}, err
	}
	return subject{bytesOf(m), func(row []float32) ([4]float64, error) {
		var p [3]float32
		best, err := m.Predict(row, p[:])
		return [4]float64{float64(best.Index), float64(p[0]), float64(p[1]), float64(p[2])}, err
	}}, nil
}

func classifier(o pith.Options) method {
	return method{
		func(ctx context.Context, t *dataset.Table, seed uint64, threads int, step func()) (subject, error) {
			o := o
			o.Seed, o.Threads, o.Progress = seed, threads, func(pith.Progress) { step() }
			return modelSubject(pith.Fit(ctx, t, o))
		},
		func(file []byte) (subject, error) { return modelSubject(pith.Read(bytes.NewReader(file))) },
	}
}

func mapSubject(m *pith.Map, err error) (subject, error) {
	if err != nil {
		return subject{}, err
	}
	classes := m.Summary().Classes
	return subject{bytesOf(m), func(row []float32) ([4]float64, error) {
		p, err := m.Locate(row)
		return [4]float64{float64(slices.Index(classes, p.Label)), float64(p.Unit), p.Distance, float64(p.Cluster)}, err
	}}, nil
}

func mapper(o som.Options) method {
	return method{
		func(ctx context.Context, t *dataset.Table, seed uint64, threads int, step func()) (subject, error) {
			o := o
			o.Seed, o.Progress = seed, func(int, int) { step() }
			return mapSubject(pith.FitMap(ctx, t, pith.MapOptions{Options: o, Threads: threads}))
		},
		func(file []byte) (subject, error) { return mapSubject(pith.ReadMap(bytes.NewReader(file))) },
	}
}

var methods = map[string]method{
	"sim":         classifier(pith.Options{Hidden: []int{12}, Estimate: true}),
	"quick":       classifier(pith.Options{Quick: true}),
	"deep sim":    classifier(pith.Options{Hidden: []int{9, 7, 5}, Sigma: []float64{5, 2, 5}, RankByMean: true}),
	"paper sim":   classifier(pith.Options{Hidden: []int{12}, Paper: true}),
	"entropy":     classifier(pith.Options{Hidden: []int{12}, Method: pith.Entropy}),
	"std":         classifier(pith.Options{Hidden: []int{12}, Method: pith.STD, Balanced: true}),
	"som":         classifier(pith.Options{Hidden: []int{9}, Method: pith.SOM}),
	"literal som": classifier(pith.Options{Hidden: []int{9}, Method: pith.SOM, Literal: true}),
	"paper som":   classifier(pith.Options{Hidden: []int{16, 16}, Method: pith.SOM, Paper: true, R: 2}),
	"compact":     classifier(pith.Options{Hidden: []int{12}, Compact: true}),
	"compact som": classifier(pith.Options{Hidden: []int{12}, Method: pith.SOM, Compact: true}),
	"batch map":   mapper(som.Options{Sample: true, Grid: som.Grid{Hex: true}}),
	"online map":  mapper(som.Options{Online: true, Epochs: 20}),
}

func TestConformance(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	iris := readTable("iris")
	values, _ := floats(iris)
	rows := slices.Collect(slices.Chunk(values, 4))
	for name, m := range methods {
		fit := func(seed uint64, threads int) subject { return must(m.fit(background, iris, seed, threads, func() {})) }
		s := fit(1, 1)
		var answers [][4]float64
		for _, row := range rows {
			answers = append(answers, must(s.answer(row)))
		}
		agrees := func(t *testing.T, other subject) {
			for i, row := range rows {
				if got, err := other.answer(row); got != answers[i] {
					t.Errorf("row %d gives %v (%v), want %v", i, got, err, answers[i])
					return
				}
			}
		}

		t.Run(name+"/learns", func(t *testing.T) {
			wrong := 0
			for i, label := range iris.Labels {
				if int(answers[i][0]) != label {
					wrong++
				}
			}
			if wrong > len(rows)/5 { // chance is two thirds; the papers' early stopping on 30 rows leaves up to 13%
				t.Errorf("%d of %d rows are wrong", wrong, len(rows))
			}
		})
		t.Run(name+"/depends on the seed and not on threads", func(t *testing.T) {
			if !bytes.Equal(fit(1, 7).file, s.file) {
				t.Error("7 threads give another file")
			}
			if !testing.Short() && (!bytes.Equal(fit(1, 2).file, s.file) || bytes.Equal(fit(2, 1).file, s.file)) {
				t.Error("2 threads give another file, or another seed the same")
			}
		})
		t.Run(name+"/saves and loads", func(t *testing.T) {
			loaded := must(m.read(s.file))
			if agrees(t, loaded); !bytes.Equal(loaded.file, s.file) {
				t.Error("saving again gives another file")
			}
		})
		t.Run(name+"/serves 64 goroutines", func(t *testing.T) {
			var group sync.WaitGroup
			for range 64 {
				group.Add(1)
				go func() {
					defer group.Done()
					agrees(t, s)
				}()
			}
			group.Wait()
		})
		t.Run(name+"/allocates nothing", func(t *testing.T) {
			if raceDetector {
				t.Skip("the race detector empties pools at random")
			}
			if allocs := testing.AllocsPerRun(100, func() { _, _ = s.answer(rows[0]) }); allocs != 0 {
				t.Errorf("%v allocations", allocs)
			}
		})
		t.Run(name+"/can be cancelled", func(t *testing.T) {
			ctx, cancel := context.WithCancel(background)
			defer cancel()
			if _, err := m.fit(ctx, iris, 1, 2, cancel); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
		t.Run(name+"/handles bad input", func(t *testing.T) { checkBadInput(t, m, s, iris) })
	}
}

func checkBadInput(t *testing.T, m method, s subject, iris *dataset.Table) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	_, err := s.answer([]float32{1, 2, 3})
	wantError(t, err, "must have 4")
	_, err = s.answer([]float32{1, 2, inf, 4})
	wantError(t, err, `"Petal.Length" is infinite`)
	for _, row := range [][]float32{{nan, 3, nan, 1}, {3e38, -3e38, 1e-45, 0}} {
		if a, err := s.answer(row); err != nil || math.IsNaN(a[1]+a[2]+a[3]) || math.IsInf(a[2], 0) {
			t.Errorf("%v gives %v, %v", row, a, err)
		}
	}

	_, err = m.fit(background, &dataset.Table{}, 1, 1, func() {})
	wantError(t, err, "no data rows")
	broken := iris.Pick([]int{0, 50, 100})
	broken.Columns[1].Numbers[2] = math.Inf(-1)
	_, err = m.fit(background, broken, 1, 1, func() {})
	wantError(t, err, "row 3")
	for _, odd := range []string{"x,y\n1,a\n2,b\n", "x,z,y\n" + strings.Repeat("5,,a\n5,1e308,b\n5,-1e308,b\n", 3)} {
		if fitted, err := m.fit(background, parse(odd), 1, 1, func() {}); err != nil {
			t.Errorf("%q: %v", odd, err)
		} else if _, err := m.read(fitted.file); err != nil {
			t.Errorf("%q: %v", odd, err)
		}
	}
}

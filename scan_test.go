package pith_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pith/pith"
)

// manyShops returns a table of several chunks, and its rows.
func manyShops() (text string, rows []pith.Row) {
	var file strings.Builder
	file.WriteString("id,time,place,rain\n")
	for i := range 3000 {
		row := pith.Row{Numbers: []float64{float64(1_700_000_000 + i%90), float64(i%41) / 4}, Categories: []string{[]string{"town", "beach", "island"}[i%3]}}
		rows = append(rows, row)
		fmt.Fprintf(&file, "%200d,%.0f,%s,%v\n", i, row.Numbers[0], row.Categories[0], row.Numbers[1])
	}
	return file.String(), rows
}

func TestFilesGetTheAnswersOfRowsInOrderOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	text, rows := manyShops()
	model, som := smallShop(), must(pith.FitMap(background, parse(shop()), pith.MapOptions{}))
	var wantClasses, wantPlaces []byte
	for i, row := range rows {
		wantClasses = fmt.Appendf(wantClasses, "[%d] %v\n", i, must(model.PredictRow(row, nil)))
		wantPlaces = fmt.Appendf(wantPlaces, "[%d] %v\n", i, must(som.LocateRow(row)).Unit)
	}
	o := pith.StreamOptions{Copy: []string{"id"}}
	for _, threads := range []int{1, 4} {
		var streamed, printed, places strings.Builder
		var calls, most atomic.Int32
		must(model.WithThreads(threads).PredictStream(background, strings.NewReader(text), o, func(p pith.Prediction, _ []float32, copied []string) error {
			_, err := fmt.Fprintln(&streamed, copied, p)
			return err
		}))
		must(model.WithThreads(threads).PredictTo(background, &printed, strings.NewReader(text), o, func(dst []byte, p pith.Prediction, _ []float32, copied []string) []byte {
			defer calls.Add(-1)
			if n := calls.Add(1); n > most.Load() {
				most.Store(n)
			}
			runtime.Gosched()
			return fmt.Appendln(dst, copied, p)
		}))
		must(som.WithThreads(threads).LocateTo(background, &places, strings.NewReader(text), o, func(dst []byte, p pith.Place, copied []string) []byte {
			return fmt.Appendln(dst, copied, p.Unit)
		}))
		if streamed.String() != string(wantClasses) || printed.String() != string(wantClasses) || places.String() != string(wantPlaces) {
			t.Errorf("%d threads change the answers or their order", threads)
		}
		if int(most.Load()) > threads {
			t.Errorf("%d threads printed at once, with a limit of %d", most.Load(), threads)
		}
	}
}

func TestAFailedWriteStopsTheReading(t *testing.T) {
	text, _ := manyShops()
	_, rows, _ := strings.Cut(text, "\n")
	file, full := strings.NewReader(text+strings.Repeat(rows, 4)), errors.New("the disk is full")
	r, w := io.Pipe()
	r.CloseWithError(full)
	_, err := smallShop().WithThreads(2).PredictTo(background, w, file, pith.StreamOptions{}, func(dst []byte, _ pith.Prediction, _ []float32, _ []string) []byte {
		return append(dst, '\n')
	})
	if err != full || file.Len() == 0 {
		t.Errorf("got error %v with %d bytes unread", err, file.Len())
	}
}

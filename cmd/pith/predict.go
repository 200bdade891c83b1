package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"flag"
	"io"
	"math"
	"strconv"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/dataset"
)

var predictCommand = cli.Command{
	Name: "predict", Operands: []string{"MODEL", "DATA.csv"},
	Summary: "Write each row's class or number, or its place on a map, as CSV",
	Example: "pith predict -proba iris.pith testdata/iris.csv > predictions.csv",
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		proba := flags.Bool("proba", false, "add a column p_CLASS with the probability of each class")
		return func(c *cli.Call) error { return predict(c, *proba) }
	},
}

func predict(c *cli.Call, proba bool) error {
	model, som, err := readModelOrMap(c, c.Operands[0])
	if err != nil {
		return err
	}
	if proba && (som != nil || model.Numeric()) {
		return cli.Usagef("only a classifier has probabilities")
	}
	out := &rowWriter{csv: csv.NewWriter(c.Stdout)}
	var notices []string
	err = c.Read(c.Operands[1], func(r io.Reader) (err error) {
		switch {
		case som != nil:
			notices, err = writePlaces(out, som, r)
		case model.Numeric():
			notices, err = writeValues(out, model, r)
		default:
			notices, err = writeClasses(out, model, r, proba)
		}
		return err
	})
	if err == nil {
		err = out.begin()
	}
	out.csv.Flush()
	if err = cmp.Or(out.csv.Error(), err); err == nil {
		c.Notify(notices...)
	}
	return err
}

// A rowWriter holds its header back, so that a file that cannot be read gives no output.
type rowWriter struct {
	csv    *csv.Writer
	header []string
}

func (w *rowWriter) begin() (err error) {
	if w.header != nil {
		err, w.header = w.csv.Write(w.header), nil
	}
	return err
}

func (w *rowWriter) write(cells []string) error {
	if err := w.begin(); err != nil {
		return err
	}
	return w.csv.Write(cells)
}

func writeClasses(w *rowWriter, m *pith.Model, r io.Reader, proba bool) (notices []string, err error) {
	w.header = []string{"prediction"}
	classes := m.Classes()
	for i, class := range classes {
		if classes[i] = dataset.SafeCell(class); proba {
			w.header = append(w.header, dataset.SafeCell("p_"+class))
		}
	}
	cells := make([]string, len(w.header))
	return m.PredictCSV(context.Background(), r, func(p pith.Prediction, probabilities []float32) error {
		cells[0] = classes[p.Index]
		for i := range cells[1:] {
			cells[1+i] = strconv.FormatFloat(float64(probabilities[i]), 'g', -1, 32)
		}
		return w.write(cells)
	})
}

// writeValues writes every digit, since a label may have a large offset.
func writeValues(w *rowWriter, m *pith.Model, r io.Reader) (notices []string, err error) {
	w.header = []string{"prediction"}
	cells := make([]string, 1)
	return m.PredictCSV(context.Background(), r, func(p pith.Prediction, _ []float32) error {
		format := byte('f')
		if magnitude := math.Abs(p.Value); magnitude < 1e-6 || magnitude >= 1e21 {
			format = 'g'
		}
		cells[0] = strconv.FormatFloat(p.Value, format, -1, 64)
		return w.write(cells)
	})
}

// writePlaces gives as the prediction the unit's label, or the unit itself on a map without labels.
func writePlaces(w *rowWriter, m *pith.Map, r io.Reader) (notices []string, err error) {
	header := []string{"prediction", "unit", "x", "y", "distance", "cluster"}
	w.header = header
	return m.LocateCSV(context.Background(), r, func(p pith.Place) error {
		if p.Unit < 0 {
			return w.write(make([]string, len(header)))
		}
		unit := strconv.Itoa(p.Unit)
		return w.write([]string{
			cmp.Or(dataset.SafeCell(p.Label), unit), unit, strconv.Itoa(p.X), strconv.Itoa(p.Y),
			strconv.FormatFloat(p.Distance, 'g', -1, 32), strconv.Itoa(p.Cluster),
		})
	})
}

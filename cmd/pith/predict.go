package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"flag"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/dataset"
)

var predictCommand = cli.Command{
	Name: "predict", Operands: []string{"MODEL", "DATA.csv"},
	Summary: "Write each row's class or number, or its place and anomaly score on a map, as CSV",
	Example: "pith predict -proba iris.pith testdata/iris.csv > predictions.csv",
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		var o pith.StreamOptions
		proba := flags.Bool("proba", false, "add a column p_CLASS with the probability of each class")
		threshold := flags.String("threshold", "", "with `[CLASS=]P`, answer CLASS if its probability is at least P, and otherwise the likeliest other class\n(default CLASS: the positive one of two)")
		cli.Strings(flags, &o.Copy, "copy", "start each row with these `columns` of the table, by name or number from 1")
		flags.BoolVar(&o.Strict, "strict", false, "stop at an unknown category, a number far outside the training range, or a gap where training had none")
		return func(c *cli.Call) error { return predict(c, o, *proba, *threshold) }
	},
}

func predict(c *cli.Call, o pith.StreamOptions, proba bool, threshold string) error {
	model, som, err := readModelOrMap(c, c.Operands[0])
	if err != nil {
		return err
	}
	if (proba || c.Given("threshold")) && (som != nil || model.Numeric()) {
		return cli.Usagef("only a classifier has probabilities")
	}
	var cutoff *pith.Cutoff
	if c.Given("threshold") {
		if cutoff, err = parseCutoff(model, threshold); err != nil {
			return err
		}
	}
	out := &rowWriter{csv: csv.NewWriter(c.Stdout)}
	o.Start, o.Flush = out.addCopied, out.flush
	var notices []string
	err = c.Read(c.Operands[1], func(r io.Reader) (err error) {
		switch {
		case som != nil:
			notices, err = writePlaces(out, som, r, o)
		case model.Numeric():
			notices, err = writeValues(out, model, r, o)
		default:
			notices, err = writeClasses(out, model, r, o, proba, cutoff)
		}
		return err
	})
	if err == nil {
		err = out.begin()
	}
	if err = cmp.Or(out.flush(), err); err == nil {
		c.Notify(notices...)
	}
	return err
}

// parseCutoff reads [CLASS=]P. A class may have an equals sign of its own, as <=50K does.
func parseCutoff(m *pith.Model, text string) (*pith.Cutoff, error) {
	i := strings.LastIndexByte(text, '=')
	threshold, err := strconv.ParseFloat(text[i+1:], 64)
	if err != nil || i == 0 {
		return nil, cli.Usagef("-threshold wants P or CLASS=P, such as 0.2 or yes=0.2, not %q", text)
	}
	cutoff, err := m.Cutoff(text[:max(i, 0)], threshold)
	if err != nil {
		return nil, cli.Usagef("-threshold: %w", err)
	}
	return &cutoff, nil
}

// A rowWriter holds its header back, so that a file that cannot be read gives no output.
type rowWriter struct {
	csv     *csv.Writer
	header  []string
	scratch []string
}

// addCopied puts names at the start of the header, and keeps them apart from those that it has.
func (w *rowWriter) addCopied(names []string) {
	for i, name := range names {
		for slices.Contains(w.header, dataset.SafeCell(name)) {
			name = "input_" + name
		}
		w.header = slices.Insert(w.header, i, dataset.SafeCell(name))
	}
}

func (w *rowWriter) begin() (err error) {
	if w.header != nil {
		err, w.header = w.csv.Write(w.header), nil
	}
	return err
}

func (w *rowWriter) write(copied []string, answer ...string) error {
	if err := w.begin(); err != nil {
		return err
	}
	w.scratch = w.scratch[:0]
	for _, cell := range copied {
		w.scratch = append(w.scratch, dataset.SafeCell(cell))
	}
	w.scratch = append(w.scratch, answer...)
	return w.csv.Write(w.scratch)
}

func (w *rowWriter) flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// writeClasses answers the likeliest class if the cutoff is nil.
func writeClasses(w *rowWriter, m *pith.Model, r io.Reader, o pith.StreamOptions, proba bool, cutoff *pith.Cutoff) (notices []string, err error) {
	w.header = []string{"prediction"}
	classes := m.Classes()
	for i, class := range classes {
		if classes[i] = dataset.SafeCell(class); proba {
			w.header = append(w.header, dataset.SafeCell("p_"+class))
		}
	}
	cells := make([]string, len(w.header))
	return m.PredictStream(context.Background(), r, o, func(p pith.Prediction, probabilities []float32, copied []string) error {
		if cutoff != nil {
			p = cutoff.Apply(p, probabilities)
		}
		cells[0] = classes[p.Index]
		for i := range cells[1:] {
			cells[1+i] = strconv.FormatFloat(float64(probabilities[i]), 'g', -1, 32)
		}
		return w.write(copied, cells...)
	})
}

// writeValues writes every digit, since a label may have a large offset.
func writeValues(w *rowWriter, m *pith.Model, r io.Reader, o pith.StreamOptions) (notices []string, err error) {
	w.header = []string{"prediction"}
	return m.PredictStream(context.Background(), r, o, func(p pith.Prediction, _ []float32, copied []string) error {
		format := byte('f')
		if magnitude := math.Abs(p.Value); magnitude < 1e-6 || magnitude >= 1e21 {
			format = 'g'
		}
		return w.write(copied, strconv.FormatFloat(p.Value, format, -1, 64))
	})
}

// writePlaces gives as the prediction the unit's label, or the unit itself on a map without labels.
func writePlaces(w *rowWriter, m *pith.Map, r io.Reader, o pith.StreamOptions) (notices []string, err error) {
	w.header = []string{"prediction", "unit", "x", "y", "distance", "cluster", "anomaly_score", "anomalous", "unusual_columns"}
	cells := make([]string, len(w.header))
	_, alarmed := m.Alarm()
	notices, err = m.LocateStream(context.Background(), r, o, func(p pith.Place, copied []string) error {
		clear(cells)
		if p.Unit >= 0 {
			unit := strconv.Itoa(p.Unit)
			copy(cells, []string{
				cmp.Or(dataset.SafeCell(p.Label), unit), unit, strconv.Itoa(p.X), strconv.Itoa(p.Y),
				strconv.FormatFloat(p.Distance, 'g', -1, 32), strconv.Itoa(p.Cluster),
			})
		}
		if alarmed && p.Unit >= 0 || p.AnomalyScore > 0 {
			alarmCells(cells[len(cells)-3:], p)
		}
		return w.write(copied, cells...)
	})
	if !alarmed {
		notices = append(notices, noAlarmNotice)
	}
	return notices, err
}

package main

import (
	"context"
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
	Summary:  "Write each row's class or number, or its place and anomaly score on a map, as CSV",
	Example:  "pith predict -proba iris.pith testdata/iris.csv > predictions.csv",
	Everyday: []string{"proba", "copy", "threshold", "strict"},
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		var o pith.StreamOptions
		var threads int
		proba := flags.Bool("proba", false, "add a column p_CLASS with the probability of each class")
		threshold := flags.String("threshold", "", "with `[CLASS=]P`, answer CLASS if its probability is at least P, "+
			"and otherwise the likeliest other class\n(default CLASS: the positive one of two)")
		cli.Strings(flags, &o.Copy, "copy", "start each row with these `columns` of the table, by name or number from 1")
		flags.BoolVar(&o.Strict, "strict", false, "stop at an unknown category, a number far outside the training range, or a gap where training had none")
		cli.Threads(flags, &threads)
		return func(c *cli.Call) error { return predict(c, o, threads, *proba, *threshold) }
	},
}

func predict(c *cli.Call, o pith.StreamOptions, threads int, proba bool, threshold string) error {
	model, som, err := readThreaded(c, c.Operands[0], threads)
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
	out := &headedWriter{w: c.Stdout}
	o.Start = out.addCopied
	return readRows(c, func(r io.Reader) (notices []string, err error) {
		switch {
		case som != nil:
			notices, err = writePlaces(out, som, r, o)
		case model.Numeric():
			notices, err = writeValues(out, model, r, o)
		default:
			notices, err = writeClasses(out, model, r, o, proba, cutoff)
		}
		if err == nil {
			err = out.begin()
		}
		return notices, err
	})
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

// A headedWriter holds its header back, so that a file that cannot be read gives no output.
type headedWriter struct {
	w      io.Writer
	header []string
}

// addCopied puts names at the start of the header, and keeps them apart from those that it has.
func (w *headedWriter) addCopied(names []string) {
	for i, name := range names {
		for slices.Contains(w.header, dataset.SafeCell(name)) {
			name = "input_" + name
		}
		w.header = slices.Insert(w.header, i, dataset.SafeCell(name))
	}
}

func (w *headedWriter) begin() (err error) {
	if w.header != nil {
		line := appendCopied(nil, w.header)
		w.header, line[len(line)-1] = nil, '\n'
		_, err = w.w.Write(line)
	}
	return err
}

func (w *headedWriter) Write(rows []byte) (int, error) {
	if err := w.begin(); err != nil {
		return 0, err
	}
	return w.w.Write(rows)
}

// appendCopied starts a row with some cells, and a comma after each.
func appendCopied(dst []byte, cells []string) []byte {
	for _, cell := range cells {
		dst = append(cli.AppendCell(dst, cell), ',')
	}
	return dst
}

// writeClasses answers the likeliest class if the cutoff is nil.
func writeClasses(w *headedWriter, m *pith.Model, r io.Reader, o pith.StreamOptions, proba bool, cutoff *pith.Cutoff) (notices []string, err error) {
	w.header = []string{"prediction"}
	var cells [][]byte
	for _, class := range m.Classes() {
		if cells = append(cells, cli.AppendCell(nil, class)); proba {
			w.header = append(w.header, "p_"+class)
		}
	}
	return m.PredictTo(context.Background(), w, r, o, func(dst []byte, p pith.Prediction, probabilities []float32, copied []string) []byte {
		if cutoff != nil {
			p = cutoff.Apply(p, probabilities)
		}
		if dst = append(appendCopied(dst, copied), cells[p.Index]...); proba {
			for _, probability := range probabilities {
				dst = cli.AppendFloat32(append(dst, ','), probability)
			}
		}
		return append(dst, '\n')
	})
}

// writeValues writes every digit, since a label may have a large offset.
func writeValues(w *headedWriter, m *pith.Model, r io.Reader, o pith.StreamOptions) (notices []string, err error) {
	w.header = []string{"prediction"}
	return m.PredictTo(context.Background(), w, r, o, func(dst []byte, p pith.Prediction, _ []float32, copied []string) []byte {
		format := byte('f')
		if magnitude := math.Abs(p.Value); magnitude < 1e-6 || magnitude >= 1e21 {
			format = 'g'
		}
		return append(strconv.AppendFloat(appendCopied(dst, copied), p.Value, format, -1, 64), '\n')
	})
}

// writePlaces gives as the prediction the unit's label, or the unit itself on a map without labels.
func writePlaces(w *headedWriter, m *pith.Map, r io.Reader, o pith.StreamOptions) (notices []string, err error) {
	w.header = []string{"prediction", "unit", "x", "y", "distance", "cluster", "anomaly_score", "anomalous", "unusual_columns"}
	_, alarmed := m.Alarm()
	notices, err = m.LocateTo(context.Background(), w, r, o, func(dst []byte, p pith.Place, copied []string) []byte {
		if dst = appendPlace(appendCopied(dst, copied), p); alarmed && p.Unit >= 0 || p.AnomalyScore > 0 {
			return append(appendAlarm(dst, p), '\n')
		}
		return append(dst, ",,\n"...)
	})
	if !alarmed {
		notices = append(notices, noAlarmNotice)
	}
	return notices, err
}

// appendPlace appends the cells from prediction to cluster, and a comma after each.
func appendPlace(dst []byte, p pith.Place) []byte {
	number := func(dst []byte, n int) []byte { return append(strconv.AppendInt(dst, int64(n), 10), ',') }
	switch {
	case p.Unit < 0:
		return append(dst, ",,,,,,"...)
	case p.Label == "":
		dst = number(dst, p.Unit)
	default:
		dst = append(cli.AppendCell(dst, p.Label), ',')
	}
	dst = number(number(number(dst, p.Unit), p.X), p.Y)
	return number(append(cli.AppendFloat32(dst, float32(p.Distance)), ','), p.Cluster)
}

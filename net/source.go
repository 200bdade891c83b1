package net

import "github.com/pith/pith/tensor"

// A Source supplies the rows that a network learns from, a part at a time, so
// that they need not all exist at once. Steps draw their batches from one part,
// so each should be a fair sample of the rows.
type Source interface {
	Rows() int  // in all parts
	Parts() int // at least one
	// Part returns some of the rows, which are valid until the next call.
	Part(i int) Data
}

// Data are rows and what a network should answer to them: Labels or Targets. They are a [Source] of one part.
type Data struct {
	X       tensor.Matrix
	Labels  []int         // the class of each row, for a softmax
	Targets tensor.Matrix // the wanted outputs; for a softmax, each row must sum to 1
}

func (d Data) Rows() int     { return d.X.Rows }
func (d Data) Parts() int    { return 1 }
func (d Data) Part(int) Data { return d }

func (d *Data) rowRange(lo, hi int) Data {
	if d.Labels != nil {
		return Data{X: d.X.RowRange(lo, hi), Labels: d.Labels[lo:hi]}
	}
	return Data{X: d.X.RowRange(lo, hi), Targets: d.Targets.RowRange(lo, hi)}
}

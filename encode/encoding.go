// Package encode turns the columns of a table into the inputs of a network or a map.
package encode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// An InputKind says what an input takes from its field's value x.
type InputKind string

// The kinds of input. Each gives a number u.
const (
	NumberInput   InputKind = "number"   // u = (x - Centre) * Scale, limited to ±MaxInput
	CategoryInput InputKind = "category" // u = 1 if x is Category, and otherwise 0
	MissingInput  InputKind = "missing"  // u = 1 if x is missing, and otherwise 0
)

// MaxInput limits u, so that no later sum overflows.
const MaxInput = 1e9

// An Input is one of the numbers that a row becomes:
//
//	Linear*u + Curved*asinh(u) + Offset
//
// u is computed in float64 and then narrowed, so a large offset costs no precision.
type Input struct {
	Kind     InputKind `json:"kind"`
	Field    int       `json:"field"` // index into the schema's fields
	Category int       `json:"category,omitempty"`
	Centre   float64   `json:"centre,omitempty"`
	Scale    float64   `json:"scale,omitempty"`
	Fill     float32   `json:"fill,omitempty"` // u of a number or category that is missing
	Linear   float32   `json:"linear,omitempty"`
	Curved   float32   `json:"curved,omitempty"`
	Offset   float32   `json:"offset,omitempty"`
}

func (in *Input) u(x float64, keepMissing bool) float32 {
	switch {
	case x != x && in.Kind == MissingInput, x == float64(in.Category) && in.Kind == CategoryInput:
		return 1
	case x != x && keepMissing:
		return float32(x)
	case x != x:
		return in.Fill
	case in.Scale == 0: // an indicator, or a constant column
		return 0
	}
	u := (x - in.Centre) * in.Scale
	if math.Abs(u) > MaxInput {
		return float32(math.Copysign(MaxInput, u))
	}
	return float32(u)
}

// An Encoding turns the rows of a schema into the inputs of a network or a map.
// It is immutable and safe for concurrent use.
type Encoding struct {
	schema      dataset.Schema
	inputs      []Input
	keepMissing bool

	// The inputs again, in the forms that encode fastest.
	numbers                []number
	linear, curved, offset []float32
}

// A number is what most values need of an input. Its scale is NaN if the input is of another kind.
type number struct {
	field         int
	centre, scale float64
}

// NewEncoding checks and assembles the parts of an encoding, and keeps them.
// With keepMissing, a missing value becomes NaN and not the input's Fill.
func NewEncoding(schema dataset.Schema, inputs []Input, keepMissing bool) (*Encoding, error) {
	if err := schema.Validate(); err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, errors.New("the encoding has no inputs")
	}
	for i, in := range inputs {
		if !in.fits(schema) {
			return nil, fmt.Errorf("input %d does not fit its column", i+1)
		}
	}
	return assemble(schema, inputs, keepMissing), nil
}

func (in *Input) fits(schema dataset.Schema) bool {
	if in.Field < 0 || in.Field >= len(schema.Fields) {
		return false
	}
	categories := len(schema.Fields[in.Field].Categories)
	switch in.Kind {
	case NumberInput:
		return categories == 0
	case CategoryInput:
		return in.Scale == 0 && in.Category >= 0 && in.Category < categories
	}
	return in.Kind == MissingInput && in.Scale == 0
}

func assemble(schema dataset.Schema, inputs []Input, keepMissing bool) *Encoding {
	e := &Encoding{schema: schema, inputs: inputs, keepMissing: keepMissing}
	for _, in := range inputs {
		e.numbers = append(e.numbers, number{in.Field, in.Centre, cmp.Or(in.Scale, math.NaN())})
		e.linear, e.curved, e.offset = append(e.linear, in.Linear), append(e.curved, in.Curved), append(e.offset, in.Offset)
	}
	return e
}

// Schema returns a copy of the description of the rows.
func (e *Encoding) Schema() dataset.Schema { return e.schema.Clone() }

// Inputs returns a copy of the inputs.
func (e *Encoding) Inputs() []Input { return slices.Clone(e.inputs) }

// Pick returns the encoding that has only the given inputs. Its rows have the same columns.
func (e *Encoding) Pick(inputs []int) *Encoding {
	return assemble(e.schema, tensor.Elements(e.inputs, inputs), e.keepMissing)
}

// Width returns the number of inputs.
func (e *Encoding) Width() int { return len(e.inputs) }

// Encode fills dst from as many rows, which lie one after another in values
// and are in the form of [dataset.Scanner.Row]. It allocates nothing.
func (e *Encoding) Encode(dst tensor.Matrix, values []float64) {
	fields := len(e.schema.Fields)
	for i := range dst.Rows {
		row, encoded := values[i*fields:][:fields], dst.Row(i)[:len(e.inputs)]
		for j := encodeOrdinary(encoded, e.numbers, row); j < len(encoded); {
			encoded[j] = e.inputs[j].u(row[e.numbers[j].field], e.keepMissing)
			j += 1 + encodeOrdinary(encoded[j+1:], e.numbers[j+1:], row)
		}
	}
	kernels.Best().Squash(dst, e.linear, e.curved, e.offset)
}

// encodeOrdinary computes u up to the first input that is not a number within range, and returns where that is.
func encodeOrdinary(dst []float32, numbers []number, row []float64) int {
	for j, n := range numbers[:len(dst)] {
		u := (row[n.field] - n.centre) * n.scale
		if !(u*u <= MaxInput*MaxInput) {
			return j
		}
		dst[j] = float32(u)
	}
	return len(dst)
}

// Rows encodes some rows of a table that has the encoding's schema. Nil stands for all.
func (e *Encoding) Rows(engine *kernels.Engine, t *dataset.Table, rows []int) tensor.Matrix {
	rows = rowsOrAll(t, rows)
	x := tensor.New(len(rows), len(e.inputs))
	e.Fill(engine, x, t, rows)
	return x
}

// Fill is like [Encoding.Rows] for a matrix that has room for the given rows.
func (e *Encoding) Fill(engine *kernels.Engine, dst tensor.Matrix, t *dataset.Table, rows []int) {
	const blockRows = 64
	fields, blocks := len(t.Columns), make([][]float64, engine.Threads())
	engine.Each((len(rows)+blockRows-1)/blockRows, func(task, worker int) {
		if blocks[worker] == nil {
			blocks[worker] = make([]float64, blockRows*fields)
		}
		lo, hi, values := task*blockRows, min((task+1)*blockRows, len(rows)), blocks[worker]
		for j := range t.Columns {
			column := &t.Columns[j]
			for i, row := range rows[lo:hi] {
				values[i*fields+j] = column.Value(row)
			}
		}
		e.Encode(dst.RowRange(lo, hi), values)
	})
}

func rowsOrAll(t *dataset.Table, rows []int) []int {
	if rows == nil {
		rows = make([]int, t.Rows())
		for i := range rows {
			rows[i] = i
		}
	}
	return rows
}

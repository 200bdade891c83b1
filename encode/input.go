package encode

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// An InputKind says what an input takes from its value x.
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
	Field    int       `json:"field"` // index into a row's values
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
	}
	return in.scaled(x)
}

// scaled is u for a number that is present. It is short enough to be inlined.
func (in *Input) scaled(x float64) float32 {
	switch u := (x - in.Centre) * in.Scale; {
	case in.Scale == 0: // an indicator, or a constant column
		return 0
	case u > MaxInput:
		return MaxInput
	case u < -MaxInput:
		return -MaxInput
	default:
		return float32(u)
	}
}

// Value returns the number that gives the input z, or for an indicator the share of
// rows that does on average. It is for inputs that are linear or curved, but not both.
func (in *Input) Value(z float32) float64 {
	var u float64
	if in.Curved != 0 {
		u = math.Sinh(float64(z-in.Offset) / float64(in.Curved))
	} else if in.Linear != 0 {
		u = float64(z-in.Offset) / float64(in.Linear)
	}
	switch {
	case in.Kind != NumberInput:
		return u
	case in.Scale == 0:
		return in.Centre
	}
	return in.Centre + u/in.Scale
}

// fits takes the number of categories of each value.
func (in *Input) fits(categories []int) bool {
	if in.Field < 0 || in.Field >= len(categories) {
		return false
	}
	switch in.Kind {
	case NumberInput:
		return categories[in.Field] == 0
	case CategoryInput:
		return in.Scale == 0 && in.Category >= 0 && in.Category < categories[in.Field]
	}
	return in.Kind == MissingInput && in.Scale == 0
}

// plainInputs are some inputs in the forms that encode fastest.
type plainInputs struct {
	inputs                 []Input
	numbers                []number
	linear, curved, offset []float32
	straight               bool // none is curved
}

// A number is what most values need of an input. Its scale is NaN if the input is of another kind.
type number struct {
	field, run    int32 // run counts the inputs from this one on that indicate successive categories of the field
	centre, scale float64
}

func newPlainInputs(inputs []Input) plainInputs {
	p := plainInputs{inputs: inputs, numbers: make([]number, len(inputs))}
	for _, in := range inputs {
		p.linear, p.curved, p.offset = append(p.linear, in.Linear), append(p.curved, in.Curved), append(p.offset, in.Offset)
	}
	p.straight = !slices.ContainsFunc(p.curved, func(c float32) bool { return c != 0 })
	for j := len(inputs) - 1; j >= 0; j-- {
		in, n := &inputs[j], &p.numbers[j]
		*n = number{int32(in.Field), 0, in.Centre, cmp.Or(in.Scale, math.NaN())}
		if in.Kind == CategoryInput {
			n.run = 1
			if j+1 < len(inputs) && inputs[j+1].Field == in.Field && inputs[j+1].Category == in.Category+1 {
				n.run += p.numbers[j+1].run
			}
		}
	}
	return p
}

// encode fills dst from as many rows of values, each of that length.
func (p *plainInputs) encode(dst tensor.Matrix, values []float64, length int, keepMissing bool) {
	for i := range dst.Rows {
		row, encoded := values[i*length:][:length], dst.Row(i)
		for j := encodeOrdinary(encoded, p.numbers, row); j < len(encoded); j += encodeOrdinary(encoded[j:], p.numbers[j:], row) {
			if x, run := row[p.numbers[j].field], encoded[j:][:p.numbers[j].run]; len(run) > 0 && x == x {
				clear(run)
				if k := int(x) - p.inputs[j].Category; uint(k) < uint(len(run)) {
					run[k] = 1
				}
				j += len(run)
			} else {
				encoded[j] = p.inputs[j].u(x, keepMissing)
				j++
			}
		}
	}
	if p.straight {
		kernels.Best().MulAdd(dst, dst, tensor.Repeat(dst.Rows, p.linear), tensor.Repeat(dst.Rows, p.offset))
	} else {
		kernels.Best().Squash(dst, p.linear, p.curved, p.offset)
	}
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

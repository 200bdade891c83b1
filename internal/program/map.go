package program

import (
	"errors"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A Map is what a self-organizing map computes: the unit nearest to a row, and how unusual the row is.
type Map struct {
	Encoding *encode.Encoding // gives the inputs of the units, and then those of the alarm unless it shares them
	Grid     som.Grid
	Units    tensor.Matrix
	Legend
	Alarm *Alarm // nil in a map of version 1
}

// A Legend says what each unit stands for.
type Legend struct {
	Hits, Clusters, Labels []int
	Classes                []string // which the labels index, if there are any
}

// An Alarm scores a row as an [anomaly.Scorer] does.
type Alarm struct {
	anomaly.Formula
	First    int  // of its inputs
	Shared   bool // its inputs and units are the map's
	Texts    []Text
	Steadies []Steady

	// Standings has the [anomaly.Standing] of each category, column after column.
	Standings []int

	// Triangle has each row of the whitening from its diagonal on. The rest is 0.
	Triangle []float32
}

// A Text says how the alarm treats a text column.
type Text struct {
	First, End           int  // of its inputs, among the alarm's
	Standing, Categories int  // the first of its standings, and their number
	Open                 bool // an unseen category is no surprise
	Guarded              bool // an unseen category breaks a rule
}

// A Steady is a number that was constant. A row in which it differs breaks a rule.
type Steady struct {
	Number int // index into the numbers
	Value  float64
}

var errForeignMap = errors.New("the map cannot be exported, since its parts are not arranged as pith arranges them")

// NewMap returns the program of a map. The detector may be nil.
func NewMap(encoding *encode.Encoding, fitted *som.Map, legend Legend, detector *anomaly.Detector) (*Map, error) {
	m, parts := &Map{encoding, fitted.Grid(), fitted.Codebook(), legend, nil}, encoding.Parts()
	if len(parts.Curves)+len(parts.Derived) > 0 || !inOrder(parts.Inputs, parts.Schema.Fields) {
		return nil, errForeignMap
	}
	if detector == nil {
		return m, nil
	}
	a := &Alarm{Formula: detector.Formula()}
	if !inOrder(a.Inputs, parts.Schema.Fields) || !a.packWhitening() {
		return nil, errForeignMap
	}
	a.addColumns(parts.Schema.Fields)
	if a.Shared = slices.Equal(a.Inputs, parts.Inputs) && slices.Equal(Flat(a.Whitened), Flat(m.Units)); !a.Shared {
		a.First, parts.Inputs = len(parts.Inputs), append(parts.Inputs, a.Inputs...)
	}
	var err error
	m.Alarm = a
	m.Encoding, err = encode.New(parts)
	return m, err
}

// inOrder reports whether each number in turn has one input, and each text column a run of indicators.
func inOrder(inputs []encode.Input, fields []dataset.Field) bool {
	seen, lastNumber := make([]bool, len(fields)), -1
	for j, in := range inputs {
		switch {
		case in.Kind == encode.NumberInput && in.Field > lastNumber:
			lastNumber = in.Field
		case in.Kind != encode.CategoryInput || seen[in.Field] && inputs[j-1].Field != in.Field:
			return false
		}
		seen[in.Field] = true
	}
	return !slices.Contains(seen, false)
}

// packWhitening reports whether the whitening is a triangle with no 0 on its diagonal.
func (a *Alarm) packWhitening() bool {
	for j := range a.Whitening.Rows {
		row := a.Whitening.Row(j)
		if slices.IndexFunc(row, func(v float32) bool { return v != 0 }) != j {
			return false
		}
		a.Triangle = append(a.Triangle, row[j:]...)
	}
	return true
}

func (a *Alarm) addColumns(fields []dataset.Field) {
	counts, ends := make([]int, len(fields)), make([]int, len(fields)) // of each field's inputs
	for j, in := range a.Inputs {
		counts[in.Field], ends[in.Field] = counts[in.Field]+1, j+1
	}
	numbers := make([]int, len(fields)) // the index of each field among them
	for field, f := range fields {
		if numbers[field] = field - len(a.Texts); len(f.Categories) > 0 {
			a.Texts = append(a.Texts, Text{ends[field] - counts[field], ends[field], len(a.Standings), len(f.Categories), slices.Contains(a.Open, field), a.Guards(field)})
		}
		for _, standing := range a.Formula.Standings[field] {
			a.Standings = append(a.Standings, int(standing))
		}
	}
	for _, r := range a.Rules {
		if len(fields[r.Field].Categories) == 0 {
			a.Steadies = append(a.Steadies, Steady{numbers[r.Field], r.Constant})
		}
	}
}

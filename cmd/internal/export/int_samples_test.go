package export

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/integer/specimen"
	"github.com/pith/pith/internal/program"
)

const intSpecimens = 24

// An intSample is an integer form, and rows on which its C must give the same bits.
type intSample struct {
	*integer.Model
	program *program.Program
	classes []string
	rows    [][]int32 // numbers, and then categories
}

// newIntSample has usual rows, and then as many that are made of the extremes.
func newIntSample(seed, rows int) intSample {
	sp := specimen.New(seed)
	s := intSample{program: program.New(sp.Encoding, sp.Network)}
	s.Model = must(integer.New(s.program, integer.Options{Target: sp.Target, Bits: 8 + 8*(seed%2)}))
	for class := range s.Classes {
		s.classes = append(s.classes, fmt.Sprint("class ", class))
	}
	for range rows / 2 {
		row := make([]int32, len(s.program.Fields))
		s.Quantize(row, row[len(s.Units):], sp.Row())
		s.rows = append(s.rows, row)
	}
	s.addExtremes(rows / 2)
	return s
}

func (s *intSample) addExtremes(rows int) {
	rng, extremes := newRand(), []int32{math.MaxInt32, -math.MaxInt32, integer.Missing, 0, -1, 1 << 16, 1<<18 + 1, -1 << 30}
	for i := range rows {
		row := slices.Repeat([]int32{extremes[i%len(extremes)]}, len(s.program.Fields))
		for j := range row {
			if i >= len(extremes) {
				row[j] = extremes[rng.IntN(len(extremes))] >> rng.IntN(2)
			}
		}
		s.rows = append(s.rows, row)
	}
}

func (s intSample) source(name string) []byte {
	return must(renderInt(s.program, s.Model, nil, s.classes, name))
}

// answer returns the bytes of a row's result and of its probabilities.
func (s intSample) answer(row []int32, withCategories bool) []byte {
	var categories []int32
	if withCategories {
		categories = row[len(s.Units):]
	}
	probabilities := make([]uint16, s.Classes)
	result := s.NewRunner().Predict(row[:len(s.Units)], categories, probabilities)
	return append(littleEndian(result), littleEndian(probabilities)...)
}

func littleEndian(data any) []byte { return must(binary.Append(nil, binary.LittleEndian, data)) }

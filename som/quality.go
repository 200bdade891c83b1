package som

import (
	"context"
	"math"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Survey describes how some rows lie on a map.
type Survey struct {
	Winners []int // the nearest unit of each row
	Hits    []int // the number of rows that each unit wins

	// QuantizationError is the mean distance from a row to its winner.
	QuantizationError float64
	// TopographicError is the share of rows whose two nearest units do not touch.
	// On a rectangular grid, units that share a corner touch.
	TopographicError float64
}

// Survey measures the map on the rows of x.
func (m *Map) Survey(ctx context.Context, e *kernels.Engine, x tensor.Matrix) (*Survey, error) {
	if _, err := checkRows(e.Set, x); err != nil {
		return nil, err
	}
	s := &Survey{Winners: make([]int, x.Rows), Hits: make([]int, m.grid.Units())}
	distances, torn, c := make([]float64, x.Rows), make([]bool, x.Rows), m.columns
	err := m.eachPart(ctx, e, x, func(sc *scratch, first int, rows tensor.Matrix) {
		for i := range rows.Rows {
			winner, distance := m.best(sc, rows, i)
			row, rough := rows.Row(i), sc.distances.Row(i%scratchRows)
			s.Winners[first+i], distances[first+i] = winner, distance
			rough[winner] = float32(math.Inf(1))
			torn[first+i] = !m.grid.touch(winner, c.winner(sc.engine.Set, rough, row, winner))
		}
	})
	if err != nil {
		return nil, err
	}
	for i, winner := range s.Winners {
		s.Hits[winner]++
		s.QuantizationError += distances[i]
		if torn[i] {
			s.TopographicError++
		}
	}
	s.QuantizationError /= float64(x.Rows)
	s.TopographicError /= float64(x.Rows)
	return s, nil
}

// Majority returns, for each unit, the commonest label among the rows that it
// won, the lowest on a tie, or -1 if it won none. A negative label has no vote.
func (s *Survey) Majority(labels []int) []int {
	votes, majority := make([][]int, len(s.Hits)), make([]int, len(s.Hits))
	for u, hits := range s.Hits {
		votes[u], majority[u] = make([]int, 0, hits), -1
	}
	classes := 0
	for i, unit := range s.Winners {
		if label := labels[i]; label >= 0 {
			votes[unit], classes = append(votes[unit], label), max(classes, label+1)
		}
	}
	counts := make([]int, classes)
	for u, votes := range votes {
		most := 0
		for _, label := range votes {
			if counts[label]++; counts[label] > most || counts[label] == most && label < majority[u] {
				majority[u], most = label, counts[label]
			}
		}
		for _, label := range votes {
			counts[label] = 0
		}
	}
	return majority
}

// UMatrix returns each unit's mean distance, in the data's space, to its [Grid.Neighbours].
// High values mark the borders between clusters.
func (m *Map) UMatrix() []float64 {
	heights := make([]float64, m.grid.Units())
	for u := range heights {
		neighbours := m.grid.Neighbours(u)
		for _, v := range neighbours {
			heights[u] += math.Sqrt(kernels.SquaredDistance(m.codebook.Row(u), m.codebook.Row(v), 1)) / float64(len(neighbours))
		}
	}
	return heights
}

// eachPart calls do for successive ranges of the rows of x, in parallel.
func (m *Map) eachPart(ctx context.Context, e *kernels.Engine, x tensor.Matrix, do func(sc *scratch, first int, rows tensor.Matrix)) error {
	m.checkWidth(x.Cols)
	size := taskRows(m.codebook)
	e.Each(arith.CeilDiv(x.Rows, size), func(task, _ int) {
		if ctx.Err() == nil {
			sc := m.scratch.Get().(*scratch)
			do(sc, task*size, x.RowRange(task*size, min((task+1)*size, x.Rows)))
			m.scratch.Put(sc)
		}
	})
	return ctx.Err()
}

// taskRows is the number of rows to compare with all units in one task, which is worth some milliseconds at most.
func taskRows(codebook tensor.Matrix) int {
	const mostTiles, mostTerms = 16, 1 << 27 // rows times weights
	return scratchRows * max(2, min(mostTiles, mostTerms/scratchRows/(codebook.Rows*codebook.Cols)))
}

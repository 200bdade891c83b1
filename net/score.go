package net

import "github.com/pith/pith/kernels"

// A Score measures a network on rows whose answers are known.
type Score struct {
	Error float64 // the share of rows whose most probable class is wrong; 0 if there are no classes
	Loss  float64 // the mean cross-entropy in nats, or half the mean squared error
}

func (s Score) better(other Score, byError bool) bool {
	if byError && s.Error != other.Error {
		return s.Error < other.Error
	}
	return s.Loss < other.Loss
}

// A tally is a score in the making. Rows count by the weight of their class, or alike if those are nil.
type tally struct {
	classWeights      []float32
	rows, wrong, loss float64
}

// Score measures the network on at least one row, which for a classifier must have
// a label. Rows count by the weight of their class, or alike if that is nil.
func (n Network) Score(e *kernels.Engine, rows Source, classWeights []float32) Score {
	return newPlan(n, nil).newPass().score(e, headOf(n[len(n)-1]), rows, classWeights)
}

func (p pass) score(e *kernels.Engine, h head, rows Source, classWeights []float32) Score {
	sum, chunk := &tally{classWeights: classWeights}, new(Data)
	for i := range rows.Parts() {
		part := rows.Part(i)
		for lo := 0; lo < part.X.Rows; lo += chunkRows {
			*chunk = part.rowRange(lo, min(lo+chunkRows, part.X.Rows))
			answers := p.forward(e, &chunk.X)
			h.answer(e, answers, answers)
			h.tally(sum, answers, *chunk)
		}
	}
	return Score{sum.wrong / sum.rows, sum.loss / sum.rows}
}

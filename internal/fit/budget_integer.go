package fit

import (
	"math"

	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
	"github.com/pith/pith/tensor"
)

// draftBits is the width of a draft's weights.
const draftBits = 8

// integer returns the model's integer form.
func (m Model) integer(bits int) (*integer.Model, error) {
	return integer.New(program.New(m.Encoding.Trim(), m.Network), integer.Options{Target: m.Target, Bits: bits})
}

// unaffordable is the cost of a model that has no integer form.
var unaffordable = Cost{1e9 + 1, 1e9}

// price returns the cost of the model with weights of that many bits.
func (m Model) price(bits int) Cost {
	form, err := m.integer(bits)
	if err != nil {
		return unaffordable
	}
	own := form.Cost()
	return Cost{own.Flash, own.Instructions}
}

// rival returns the cost of an unlimited model, and the bits that its weights need. Those are 0 unless it fits the budget.
func (b Budget) rival(f *fitter, r *Result) (c Cost, bits int) {
	if r.Network.Parameters()/2 > b.Bytes {
		return c, 0
	}
	rows := 0
	for _, t := range r.Tests {
		rows += len(t.Rows)
	}
	rmse := f.zScores.Scale * math.Sqrt(f.totalLoss(r.Tests)/float64(max(rows, 1))) // 0 for classes
	form, err := integer.Faithful(r.Encoding.Trim(), r.Network, r.Target, rmse)
	if err != nil {
		return c, 0
	}
	if c = r.price(form.Bits); c.Flash > b.Bytes {
		return c, 0
	}
	return c, form.Bits
}

// examsOf returns what gave the answers of a result's tests.
func examsOf(tests []Test) (exams []exam) {
	for _, t := range tests {
		exams = append(exams, t.by)
	}
	return exams
}

// testIntegers gives a result weights of that many bits, and the tests of such forms of some models.
func (p *problem) testIntegers(r *Result, bits int, exams []exam) (*Result, error) {
	r.Bits, r.Tests = bits, nil
	for _, x := range exams {
		x.Encoding = x.frame.Adopt(x.Encoding)
		answers, err := x.answerInIntegers(bits, p.fieldsOfRows(x.rows))
		if err != nil {
			return nil, err
		}
		r.Tests = append(r.Tests, x.testOf(x.rows, answers))
	}
	return r, nil
}

// fieldsOfRows returns some rows of the table, in the form of [dataset.Scanner.Row].
func (p *problem) fieldsOfRows(rows []int) [][]float64 {
	all := make([][]float64, len(rows))
	for i, row := range rows {
		all[i] = make([]float64, len(p.Table.Columns)+1)
		for j := range p.Table.Columns {
			all[i][j] = p.Table.Columns[j].Value(row)
		}
	}
	return all
}

// answerInIntegers returns what the model's integer form gives for some rows, each of which has its label last.
func (m Model) answerInIntegers(bits int, rows [][]float64) (tensor.Matrix, error) {
	form, err := m.integer(bits)
	if err != nil {
		return tensor.Matrix{}, err
	}
	answers, runner := tensor.New(len(rows), m.Network.Outputs()), form.NewRunner()
	for i, row := range rows {
		runner.Answer(answers.Row(i), row[:len(row)-1])
	}
	return answers, nil
}

// rounding returns the loss that the integer form adds to a model's.
func (s *search) rounding(m Model) float64 {
	const rows = 256
	sample := s.fieldsOfRows(tensor.Sample(s.Table.Rows(), rows))
	rounded, err := m.answerInIntegers(draftBits, sample)
	if err != nil {
		return math.Inf(1)
	}
	exact := drills{answers: m.Network.Evaluate(s.engine, encodeRows(m.Encoding, sample))}
	return exact.loss(s.engine, rounded) - exact.loss(s.engine, exact.answers.Clone())
}

package fit

import (
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A tutor passes on what a large model knows to small ones. They learn its answers to the real rows and to
// many made-up ones, which say more than labels do and cannot be memorized. This is Hinton's distillation.
type tutor struct {
	drills, quiz drills  // to learn from, and to be judged on
	ownLoss      float64 // of the teacher, in the quiz
	reads        []bool  // whether the teacher reads each origin
	straightener *encode.Straightener
}

// drills are rows, in a random order, and the teacher's answers to them.
type drills struct {
	frame   *encode.Frame
	rows    []int
	answers tensor.Matrix
}

const quizRows = 2048

// newTutor takes a teacher, with the rows that it has not learned from. No drill owes anything to those.
func (f *fitter) newTutor(teacher exam) *tutor {
	const (
		leastDrills, mostDrills = 8192, 1 << 17
		drillsPerRow, leastReal = 4, 0.3 // the second is a share of the drills
		mostValues              = 1 << 22
	)
	known := f.without(teacher.rows)
	count := min(max(drillsPerRow*len(known), leastDrills), mostDrills, max(mostValues/len(f.Table.Columns), quizRows))
	real := max(float64(len(known))/float64(count), leastReal)
	t := &tutor{drills: f.invent(teacher, known, count, real), quiz: f.invent(teacher, known, quizRows, real)}
	t.ownLoss, t.straightener = t.quiz.loss(f.engine, t.quiz.answers.Clone()), t.quiz.frame.NewStraightener(t.quiz.rows)
	read := teacher.Encoding.InputsByOrigin()
	copy(read, teacher.Encoding.InputsByField()) // a column may stand in for what is derived from it
	for _, inputs := range read {
		t.reads = append(t.reads, len(inputs) > 0)
	}
	return t
}

// strayLaw gives the share of strays, of the columns over the rows. Where those are many, a few columns
// that suit the rows by luck would pass for all that the teacher knows, unless some drills spoil them.
var strayLaw = law{value: 2, at: 1, power: 1, most: 1}

// invent returns that many drills, of which a share are real rows. Most others
// lie between a row and one that is like it. A stray takes some columns from any row.
func (f *fitter) invent(teacher exam, known []int, count int, real float64) drills {
	const mostShare, mostSwaps, mostStraySwaps = 0.5, 0.2, 0.7
	var chances lottery
	for _, row := range known {
		chances.add(f.weight(row))
	}
	rows := make([]int, count)
	for i, turn := range f.rng.Perm(count) {
		rows[i] = known[chances.at((float64(turn)+0.5)/float64(count))]
	}
	mixtures, strays := make([]encode.Mixture, count), strayLaw.of(float64(len(f.Table.Columns))/float64(len(known)))
	for i, partner := range f.partners(teacher, rows, len(known)) {
		m := encode.Mixture{Row: rows[i], Other: rows[i]}
		switch {
		case f.rng.Float64() < real:
		case f.rng.Float64() < strays:
			m.Other, m.Swaps = rows[f.rng.IntN(count)], mostStraySwaps*f.rng.Float64()
		default:
			m.Other, m.Share, m.Swaps = partner, mostShare*f.rng.Float64(), mostSwaps*f.rng.Float64()
		}
		mixtures[i] = m
	}
	d := drills{frame: teacher.frame.Mix(mixtures, f.rng), rows: tensor.Indices(count)}
	t := f.test(teacher.Model, d.frame, d.rows)
	if d.answers = t.Probabilities; t.Values != nil {
		d.answers = answersFor(f.zScores, t.Values, d.rows)
	}
	return d
}

// partners returns for each of some rows, of which that many differ, the one among a few others that the teacher finds most alike.
func (f *fitter) partners(teacher exam, rows []int, distinct int) (partners []int) {
	const chunk, mostOthers = 512, 64
	hidden := teacher.Network[:len(teacher.Network)-1]
	view := func(rows []int) tensor.Matrix {
		return hidden.Evaluate(f.engine, teacher.frame.Encode(f.engine, teacher.Encoding, rows))
	}
	others := make([]int, min(max(distinct/8, 2), mostOthers))
	for lo := 0; lo < len(rows); lo += chunk {
		for i := range others {
			others[i] = rows[f.rng.IntN(len(rows))]
		}
		partners = append(partners, tensor.Elements(others, nearest(f.engine, view(rows[lo:min(lo+chunk, len(rows))]), view(others)))...)
	}
	return partners
}

// take returns the drills from lo to hi, as the training of a model with some encoding takes them.
func (d *drills) take(e *kernels.Engine, encoding *encode.Encoding, lo, hi int) net.Data {
	return net.Data{X: d.frame.Encode(e, encoding.Outline(), d.rows[lo:hi]), Targets: d.answers.RowRange(lo, hi)}
}

// loss returns the mean cross-entropy or squared error of some answers to the drills, which it overwrites.
func (d *drills) loss(e *kernels.Engine, answers tensor.Matrix) (sum float64) {
	numeric := answers.Cols == 1
	if !numeric {
		e.Log(answers, answers)
	}
	for i := range answers.Rows {
		given := answers.Row(i)
		for j, wanted := range d.answers.Row(i) {
			if numeric {
				sum += float64((given[j] - wanted) * (given[j] - wanted))
			} else {
				sum -= float64(wanted * given[j])
			}
		}
	}
	return sum / float64(answers.Rows)
}

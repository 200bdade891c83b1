package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A lesson is the new rows of an update, beside what the model knew.
type lesson struct {
	Update // with a model of its own, which has room for the new categories
	engine *kernels.Engine
	rng    *rand.Rand
	weight float64 // the rows that each stands for

	outlines, wanted tensor.Matrix // the rows, and their labels in the form of answers
	novel            []bool        // the row has a category of which the model knows next to nothing
	novelRows        int

	familiar, answers tensor.Matrix // the rows with such categories as missing, and the model's answers to those
	members           [][]int       // the rows in each cluster of the memory
}

// newLesson takes the extended model, and rows in its terms.
func newLesson(e *kernels.Engine, u Update, rows [][]float64, weight float64) *lesson {
	l := &lesson{Update: u, engine: e, rng: newRand(uint64(u.Earlier), 0), weight: weight, wanted: tensor.New(len(rows), u.Network.Outputs())}
	for i, row := range rows {
		switch wanted := l.wanted.Row(i); l.Network[len(l.Network)-1].Kind() {
		case net.Softmax:
			wanted[int(labelOf(row))] = 1
		case net.Exponential: // which cannot go below 0
			wanted[0] = max(l.Target.Encode(labelOf(row)), 0)
		default:
			wanted[0] = l.Target.Encode(labelOf(row))
		}
	}
	l.findNovel(rows)
	l.answers, l.members = l.answer(l.familiar), membersOf(l.cluster(e, l.familiar, 0), len(l.Memory.Shares))
	l.recount(rows)
	return l
}

// answer returns the network's answers to some outlines.
func (l *lesson) answer(outlines tensor.Matrix) tensor.Matrix {
	return l.Network.Evaluate(l.engine, l.inputs(outlines))
}

// findNovel looks for the categories and keys that this update adds, and those of which earlier ones brought only a few rows.
func (l *lesson) findNovel(rows [][]float64) {
	const few = 400
	type category struct {
		field int
		value float64
	}
	novel, p := map[category]bool{}, l.Encoding.Parts()
	for _, a := range l.Encoding.Additions() {
		var share float32
		for k, s := range l.Memory.Shares {
			share += s * l.Memory.Means.Row(k)[len(p.Curves)+a.Input]
		}
		if share/a.Gain*float32(l.Earlier) < few {
			novel[category{a.Field, a.Value}] = true
		}
	}
	rows, l.novel = cloneRows(rows), make([]bool, len(rows))
	for i, row := range rows {
		for j := range p.Schema.Fields {
			if novel[category{j, row[j]}] {
				row[j], l.novel[i] = math.NaN(), true
			}
		}
		if l.novel[i] {
			l.novelRows++
		}
	}
	l.familiar = encodeRows(l.Encoding.Outline(), rows)
}

// recount has the encoding's lookups count the rows, and sets the outlines. As in the first fit, a row sees only the labels of other folds.
func (l *lesson) recount(rows [][]float64) {
	const folds = 5
	if l.outlines = encodeRows(l.Encoding.Outline(), rows); l.Memory.Usual == nil {
		return
	}
	surprises, order := l.wanted.Clone(), l.rng.Perm(len(rows))
	for i := range surprises.Rows {
		for j, usual := range l.Memory.Usual {
			surprises.Row(i)[j] = (surprises.Row(i)[j] - usual) * l.Memory.Unit
		}
	}
	for k := range folds {
		lo, hi := k*len(rows)/folds, (k+1)*len(rows)/folds
		own, others := order[lo:hi], slices.Concat(order[:lo], order[hi:])
		encoding := l.Encoding.Recount(tensor.Elements(rows, others), surprises.Pick(others), l.weight)
		seen := encodeRows(encoding.Outline(), tensor.Elements(rows, own))
		for i, row := range own {
			copy(l.outlines.Row(row), seen.Row(i))
		}
	}
	l.Encoding = l.Encoding.Recount(rows, surprises, l.weight)
}

// weightOf returns the mean weight of the rows that deserve an answer. A balanced model's answers are already weighted.
func (l *lesson) weightOf(answer []float32) float64 {
	if len(l.ClassWeights) == 0 {
		return 1
	}
	var rows float64
	for class, p := range answer {
		if weight := l.ClassWeights[class]; weight > 0 {
			p /= weight
		}
		rows += float64(p)
	}
	return 1 / rows
}

// doubt returns the squared miss that the model expects of one of its outputs.
func (l *lesson) doubt(output float32) float64 {
	if l.numeric() {
		return float64(l.Memory.Miss)
	}
	return float64(output * (1 - output))
}

// conflict returns the share of the model's squared miss on the rows that its own doubt cannot explain. Novel rows do not count.
func (l *lesson) conflict() float64 {
	const (
		tolerance = 2 // a model is surer of itself than it should be
		spareRows = 4 // of the greatest doubt, so that one surprise is no conflict
	)
	missed, expected := 0.0, spareRows*l.doubt(0.5)
	for i, novel := range l.novel {
		if novel {
			continue
		}
		weight := l.weightOf(l.wanted.Row(i))
		for j, output := range l.answers.Row(i) {
			miss := float64(output - l.wanted.Row(i)[j])
			missed, expected = missed+weight*miss*miss, expected+weight*l.doubt(output)
		}
	}
	if missed > tolerance*expected {
		return 1 - tolerance*expected/missed
	}
	return 0
}

// lopsidedness returns how much further than by chance the mean label lies from the mean of some usual answers, in deviations and at most 1.
func (l *lesson) lopsidedness(usual tensor.Matrix) float64 {
	was, is := momentsOf(l.engine.Set, usual), momentsOf(l.engine.Set, l.wanted)
	var gap, variance float64
	for j, mean := range was.Mean {
		gap, variance = gap+math.Pow(float64(is.Mean[j]-mean), 2), variance+l.doubt(mean)
		if l.numeric() {
			variance += math.Pow(float64(was.Deviation[j]), 2)
		}
	}
	if chance := 2 * variance / float64(l.wanted.Rows); gap > chance {
		return min(1, math.Sqrt((gap-chance)/variance))
	}
	return 0
}

// weights returns that of each row. Classes that are in conflict with the model count for less where the earlier rows
// outvote them: they should change no decision there, but a network that strains to fit them loses its way.
func (l *lesson) weights(conflict float64) []float64 {
	weights := make([]float64, len(l.novel))
	for k, members := range l.members {
		arrived := l.weight * float64(len(members))
		share := arrived / (arrived + float64(l.Memory.Shares[k])*float64(l.Earlier))
		outvoted := max(0, 1-math.Pow(2*share, 4))
		for _, i := range members {
			if weights[i] = l.weightOf(l.wanted.Row(i)); !l.novel[i] && !l.numeric() {
				weights[i] *= 1 - conflict*outvoted
			}
		}
	}
	return weights
}

package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A rehearsal is a [net.Source] of a lesson's rows among stand-ins for the earlier ones.
//
// Training on new rows alone would undo what a network knows. The stand-ins are answered by the network as it was,
// and stand to the new rows as the earlier rows do. This is Robins's pseudo-rehearsal. Most are made up from the
// model's memory. But a network can tell those from real rows, and would let contrary or one-sided labels win on
// every real row. Against such labels, the stand-ins are echoes: the new rows themselves, with their old answers.
type rehearsal struct {
	*lesson
	teacher  *net.Predictor
	inventor *encode.Inventor

	rows, clusters lottery
	share          float64 // of the new rows, in the weight of all
	echoes         float64 // their share of the stand-ins

	parts int
	drawn tensor.Matrix // the outlines of a part
	part  net.Data
}

const partRows = 256

func newRehearsal(l *lesson) *rehearsal {
	const (
		mostEarlier, leastShare = 20_000, 0.05 // a model that counted more rows, beyond that share, would stop learning
		leastViews, mostViews   = 2, 30        // of each new row
		leastRows, mostRows     = 2000, 1 << 20

		conflictEchoes, lopsidedEchoes = 0.95, 0.5
	)
	r := &rehearsal{
		lesson: l, teacher: net.NewPredictor(l.engine, l.Network.Clone()), inventor: l.Encoding.NewInventor(l.rng),
		drawn: tensor.New(partRows, l.outlines.Cols),
		part:  net.Data{X: tensor.New(partRows, l.Network.Inputs()), Targets: tensor.New(partRows, l.Network.Outputs())},
	}
	typical := l.answer(l.Memory.Means)
	for k, share := range l.Memory.Shares {
		r.clusters.add(float64(share) * l.weightOf(typical.Row(k)))
	}
	conflict := l.conflict()
	for _, weight := range l.weights(conflict) {
		r.rows.add(weight)
	}
	r.invent()
	r.echoes = max(conflictEchoes*conflict, lopsidedEchoes*l.lopsidedness(l.answer(r.drawn)))

	added := l.weight * r.rows.total()
	r.share = added / (added + min(float64(l.Earlier), max(mostEarlier, added/leastShare)))
	views := min(mostViews, 2*math.Sqrt(float64(len(r.rows))))
	pass := r.rows.total() / r.share // the rows that it takes to see each new one
	r.parts = 1 + int(max(min(views*pass, mostRows), leastViews*pass, leastRows))/partRows
	return r
}

// config moves the weights no further than the rows call for, since Adam's own jitter would add up over many updates.
func (r *rehearsal) config() net.Config {
	const (
		gentleRate           = 0.005
		novelRate, novelRows = 0.02, 1600 // the weights of a new category have further to go
		headRate, centreRate = 4, 1.5     // factors, for Gaussian layers
		batch, warmUp        = 32, 0.05
	)
	rate := max(
		gentleRate*math.Sqrt(r.share),
		novelRate*math.Sqrt(min(1, float64(r.novelRows)/novelRows)),
		rateLaw.of(float64(r.Rows()/batch))*r.share*r.share, // an update of mostly new rows is nearly a fit
	)
	c := net.Config{Epochs: 1, Batch: batch, Rand: r.rng, Rate: float32(rate), Anneal: true, WarmUp: warmUp, Centred: true}
	if layer, radial := r.Network[0].(*net.Radial); radial {
		depth := float64(len(r.Network) - 1)
		c.Centred, c.Rate = false, headRate*c.Rate
		c.RadialRates.Centres = float32(centreRate * rate * math.Exp(float64(layer.LogWidths[0])) / (depth * depth))
	}
	return c
}

func (r *rehearsal) Rows() int  { return r.parts * partRows }
func (r *rehearsal) Parts() int { return r.parts }

// Part has its share of new rows, then the echoes, and then the rows that are made up.
func (r *rehearsal) Part(i int) net.Data {
	clusters, filled := r.invent(), 0
	put := func(outlines, targets tensor.Matrix, row int) {
		copy(r.drawn.Row(filled), outlines.Row(row))
		copy(r.part.Targets.Row(filled), targets.Row(row))
		filled++
	}
	due := func(parts int) int { return int(float64(parts*partRows) * r.share) }
	for turn := due(i); turn < due(i+1) && filled < partRows; turn++ {
		_, place := math.Modf(float64(turn) * math.Phi) // visits the rows evenly
		put(r.outlines, r.wanted, r.rows.at(place))
	}
	for k := filled; k < partRows; k++ {
		members := r.members[clusters[k]]
		if len(members) == 0 || r.rng.Float64() >= r.echoes {
			continue
		}
		copy(r.drawn.Row(k), r.drawn.Row(filled)) // the echo takes the place of a row of its own cluster
		if row := members[r.rng.IntN(len(members))]; r.novel[row] {
			put(r.familiar, r.answers, row)
		} else {
			put(r.outlines, r.answers, row)
		}
	}
	r.inventor.Complete(r.part.X, r.drawn)
	r.teacher.Predict(r.part.Targets.RowRange(filled, partRows), r.part.X.RowRange(filled, partRows))
	return r.part
}

// invent makes up all the outlines of a part, and returns the cluster of each.
func (r *rehearsal) invent() []int {
	clusters := make([]int, partRows)
	for k := range clusters {
		clusters[k] = r.clusters.at(r.rng.Float64())
	}
	r.inventor.Invent(r.drawn, r.Memory.Means, r.Memory.Deviations, clusters)
	return clusters
}

// A lottery is the running total of some weights.
type lottery []float64

func (l *lottery) add(weight float64) { *l = append(*l, l.total()+weight) }

func (l lottery) total() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1]
}

// at returns the index of the weight that lies that share of the way through all.
func (l lottery) at(share float64) int {
	i, _ := slices.BinarySearch(l, share*l.total())
	return min(i, len(l)-1)
}

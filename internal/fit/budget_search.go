package fit

import (
	"cmp"
	"math"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A search trains and prunes in turn, on one goroutine.
type search struct {
	*terms
	*fitter
	*tutor
	next int // the first of the drills that the next training takes
}

// A draft is a small model, with what it costs and how it does in the quiz.
type draft struct {
	Model
	Cost
	design   design
	x        tensor.Matrix // its inputs in the quiz
	loss     float64       // beyond the teacher's
	rounding float64       // the loss that its integer form adds, as of its last training
}

func (d *draft) score() float64 { return d.loss + d.rounding }

// redraft returns a draft with another model, whose inputs in the quiz are x.
func (s *search) redraft(d draft, m Model, x tensor.Matrix) draft {
	d.Model, d.Cost, d.x = m, m.price(draftBits), x
	d.loss = s.quiz.loss(s.engine, m.Network.Evaluate(s.engine, x)) - s.ownLoss
	return d
}

// inputs returns those of the quiz, by some encoding.
func (s *search) inputs(encoding *encode.Encoding) tensor.Matrix {
	return s.quiz.frame.Encode(s.engine, encoding, s.quiz.rows)
}

// descend returns the drafts of some design that fit the budget, and at least one. Once they fit, it goes on for as long as
// they are as accurate as the best of them, and as the unlimited model if that fits.
func (s *search) descend(from design) (fitting []draft, err error) {
	const (
		shrink, lighten = 0.75, 0.85 // factors of the cost from one training to the next: above the budget, and within it
		farOver         = 4          // times the budget, beyond which the cost is halved instead
	)
	m, err := s.start(from)
	if err != nil {
		return nil, err
	}
	d, err := s.open(draft{Model: m, design: from})
	bar := s.bar
	for round, more := 1.0, true; err == nil; round++ {
		g := goal{flash, max(s.Bytes, int(shrink*float64(d.Flash)))}
		if d.Flash/farOver > s.Bytes {
			g.most = d.Flash / 2
		}
		if d.Flash <= s.Bytes {
			fitting, bar = append(fitting, d), min(bar, d.score())
			if d.score() > bar+s.tolerance {
				break
			}
			g = goal{burden, int(lighten * float64(burden(d.Cost)))}
		}
		if d, more = s.shrink(d, g); !more {
			break
		}
		d, err = s.train(d, mending)
		s.progress.report(Progress{Done: 0.5 * (1 - math.Pow(lighten, round))})
	}
	if err == nil && fitting == nil {
		fitting = append(fitting, s.redraft(d, s.cheapest.Model, s.inputs(s.cheapest.Encoding)))
	}
	return fitting, cmp.Or(err, s.ctx.Err())
}

// open trains a new draft, and again a few times for as long as that makes a clear difference.
func (s *search) open(d draft) (_ draft, err error) {
	const mostRounds, clear = 5, 0.8 // the second is a factor of the loss
	before := math.Inf(1)
	for range mostRounds {
		if d, err = s.train(d, opening); err != nil || s.Quick || d.loss < s.tolerance || d.loss > min(clear*before, before-s.tolerance) {
			break
		}
		before = d.loss
	}
	return d, err
}

// polish returns a draft's model after a long training, and within the budget.
func (s *search) polish(d draft) (Model, error) {
	next, err := s.train(d, closing)
	if err == nil {
		next, err = s.harden(next)
	}
	for more := true; err == nil && next.Flash > s.Bytes; { // a number has outgrown its type
		if next, more = s.shrink(next, goal{flash, s.Bytes}); !more {
			return d.Model, s.ctx.Err()
		}
		next, err = s.train(next, settling)
	}
	return next.Model, err
}

// harden trains a draft for its integer form, if that loses more than a trifle. Rounding disturbs each sum
// in proportion to its weights, so the loss that it adds in the mean is an L2 penalty, of a strength yet unknown.
func (s *search) harden(d draft) (draft, error) {
	const rounds, growth, trifle = 6, 4, 0.25 // the last is a share of the tolerance
	best, by := d, settling
	for range rounds {
		if best.rounding < trifle*max(s.tolerance, 0.1*best.loss) {
			break
		}
		by.l2 *= growth
		next, err := s.train(best, by)
		if err != nil || next.loss > best.score() {
			return best, err
		}
		if next.score() < best.score() && next.Flash <= max(s.Bytes, best.Flash) {
			best = next
		}
	}
	return best, nil
}

// A session is one training of a draft.
type session struct {
	length float64 // a factor of drillsLaw
	rate   float32
	l2     float64 // over the number of rows
}

var (
	opening  = session{length: 1, rate: 0.03, l2: 0.02}
	mending  = session{length: 0.5, rate: 0.02, l2: 0.02}
	closing  = session{length: 3, rate: 0.02, l2: 0.02}
	settling = session{length: 0.5, rate: 0.01, l2: 0.02}

	drillsLaw = law{value: 100_000, at: 3000, power: 0.6, least: 30_000, most: 1e6} // of rows
)

// train returns a copy of a draft that has learned from the drills.
func (s *search) train(d draft, by session) (draft, error) {
	const (
		batch, warmUp, curveL2 = 64, 0.05, 0.1
		quickShare, stackShare = 1.0 / 3, 1.5 // of the length; a stack of layers learns more slowly
	)
	rows, length := float64(s.Table.Rows()), by.length
	if s.Quick {
		length *= quickShare
	}
	if len(d.Network) > 2 {
		length *= stackShare
	}
	views := int(length * drillsLaw.of(rows))
	count := min(views, len(s.drills.rows))
	if s.next+count > len(s.drills.rows) {
		s.next = 0
	}
	data := s.drills.take(s.engine, d.Encoding, s.next, s.next+count)
	s.next += count

	c := net.Config{
		Epochs: (views + count/2) / count, Batch: batch, Rand: s.rng, Rate: by.rate, L2: float32(by.l2 / rows),
		Anneal: true, WarmUp: warmUp, Centred: true,
	}
	if weights := d.Encoding.KnotWeights(data.X.RowRange(0, min(count, sampleRows))); weights.Cols > 0 {
		c.Curves = net.NewCurves(d.Encoding.Heights(), weights)
		c.Curves.Rate, c.Curves.L2 = by.rate, float32(curveL2/rows)
	}
	if by == closing {
		s.progress.follow(&c, !s.aside, 0)
	}
	m := d.Model
	m.Network = m.Network.Clone()
	if err := net.Train(s.ctx, s.engine, m.Network, data, c); err != nil {
		return d, err
	}
	if c.Curves != nil {
		m.Encoding = m.Encoding.WithHeights(c.Curves.Heights)
	}
	d.rounding = s.rounding(m)
	return s.redraft(d, m, s.inputs(m.Encoding)), nil
}

package pith

import (
	"errors"
	"fmt"

	"github.com/pith/pith/dataset"
)

// A Cutoff answers one class whenever its probability reaches a threshold, and
// otherwise the likeliest other class. A low threshold finds more of a rare class.
type Cutoff struct {
	classes   []string
	class     int
	threshold float32
}

// Cutoff returns the one for a class and a threshold from 0 to 1. In a model of
// two classes, "" stands for [Model.Positive].
func (m *Model) Cutoff(class string, threshold float64) (Cutoff, error) {
	c := Cutoff{m.classes, dataset.NewVocabulary(m.classes).Find(class), float32(threshold)}
	switch {
	case m.Numeric():
		return Cutoff{}, errors.New("the model predicts numbers, which have no threshold")
	case !(0 <= threshold && threshold <= 1):
		return Cutoff{}, fmt.Errorf("a threshold is from 0 to 1, not %v", threshold)
	case class == "" && len(m.classes) != 2:
		return Cutoff{}, fmt.Errorf("the model has %d classes, so a threshold must name one", len(m.classes))
	case class == "":
		c.class = m.Positive()
	case c.class < 0:
		return Cutoff{}, fmt.Errorf("the model has no class %q", class)
	}
	return c, nil
}

// Apply returns a prediction with the class that the cutoff chooses, given the probabilities that came with it.
func (c Cutoff) Apply(p Prediction, probabilities []float32) Prediction {
	best := c.class
	if probabilities[best] < c.threshold {
		for i, probability := range probabilities {
			if i != c.class && (best == c.class || probability > probabilities[best]) {
				best = i
			}
		}
	}
	p.Class, p.Index, p.Probability = c.classes[best], best, probabilities[best]
	return p
}

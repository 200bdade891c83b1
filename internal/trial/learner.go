package trial

import (
	"context"

	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
)

// A Learner fits classifiers to the training rows of a trial, and scores them.
type Learner func(context.Context, *Trial) (Outcome, error)

// SIM pretrains by simplified information maximization. The protocol supplies the hidden layers.
func SIM(settings infomax.SIM) Learner {
	return func(ctx context.Context, t *Trial) (Outcome, error) {
		s := settings
		s.Hidden = t.protocol.Hidden
		stack, err := s.Pretrain(ctx, t.engine, t.Training.X, t.rand(stackStream))
		if err != nil {
			return Outcome{}, err
		}
		return t.use(ctx, stack, net.Adam)
	}
}

// SOM pretrains by self-organizing maps. The protocol supplies the hidden layers.
func SOM(settings infomax.SOM) Learner {
	return func(ctx context.Context, t *Trial) (Outcome, error) {
		s := settings
		s.Hidden = t.protocol.Hidden
		stack, err := s.Pretrain(ctx, t.engine, t.Training.X)
		if err != nil {
			return Outcome{}, err
		}
		return t.use(ctx, stack, net.Adam)
	}
}

// WellInitialized is [SIM] without the pretraining: the same initial weights, and the same fine-tuning.
func WellInitialized(ctx context.Context, t *Trial) (Outcome, error) {
	stack, err := infomax.Untrained(ctx, t.engine, t.Training.X, t.protocol.Hidden, infomax.PaperScale, t.rand(stackStream))
	if err != nil {
		return Outcome{}, err
	}
	return t.use(ctx, stack, net.Adam)
}

// Plain is textbook back-propagation: Glorot's weights, no initial biases, and gradient descent with momentum.
func Plain(ctx context.Context, t *Trial) (Outcome, error) {
	var stack net.Network
	inputs, rng := t.Training.X.Cols, t.rand(stackStream)
	for _, neurons := range t.protocol.Hidden {
		stack, inputs = append(stack, net.NewLayer(net.Sigmoid, inputs, neurons, 1, rng)), neurons
	}
	return t.use(ctx, stack, net.Momentum)
}

// use measures the information of a stack, and then trains a classifier on its first layers for each depth.
func (t *Trial) use(ctx context.Context, stack net.Network, optimizer net.Optimizer) (Outcome, error) {
	const momentumRate = 0.1
	var o Outcome
	for _, firing := range infomax.Measure(t.engine, stack, t.Training.X) {
		o.Information = append(o.Information, firing.Information())
	}
	for _, depth := range t.protocol.Depths {
		rng := t.rand(stackStream + depth)
		n, config := infomax.Classifier(stack[:depth], t.classes, rng), infomax.UseConfig(stack, t.Training.X.Rows, t.Validation, rng)
		if config.Optimizer = optimizer; optimizer == net.Momentum {
			config.Rate = momentumRate
		}
		if err := net.Train(ctx, t.engine, n, t.Training, config); err != nil {
			return Outcome{}, err
		}
		o.Scores = append(o.Scores, Score{n.Score(t.engine, t.Validation, nil), n.Score(t.engine, t.Test, nil).Error})
	}
	return o, nil
}

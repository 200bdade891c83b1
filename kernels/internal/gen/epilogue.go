package main

// An epilogue turns a tile's i-th sum into the value to store, while it is
// still in a register. w[0] is the destination, followed by the state.
type epilogue struct {
	name  string
	state []string
	apply func(m *machine, sum Vec, w []window, i int) Vec
}

// The first forwardEpilogues are all that prediction needs.
const forwardEpilogues = 2

var epilogues = []epilogue{
	{"plain", nil, func(_ *machine, sum Vec, _ []window, _ int) Vec { return sum }},
	{"sigmoid", nil, func(m *machine, sum Vec, _ []window, _ int) Vec { return sigmoid(m, sum) }},
	{"slope", []string{"first"}, func(m *machine, sum Vec, w []window, i int) Vec { return timesSlope(m, sum, w[1].load(i)) }},
	{"adam", []string{"first", "second"}, adam},
	{"momentum", []string{"first"}, momentum},
}

const (
	adamBeta1    = 0.9
	adamBeta2    = 0.999
	adamEpsilon  = 1e-8
	momentumBeta = 0.9
)

// decayed adds the gradient of the L2 penalty to that of the loss.
func decayed(m *machine, gradient, weight Vec) Vec {
	return flush(m, m.MulAdd(weight, m.Param("decay"), gradient))
}

// trail sets a moving sum to beta times itself plus x, and returns it.
func trail(m *machine, w window, i int, beta float64, x Vec) Vec {
	sum := flush(m, m.MulAdd(w.load(i), m.Const(beta), x))
	w.store(i, sum)
	return sum
}

// adam is one step of Kingma and Ba's optimizer, with epsilon under the root.
// It keeps moving sums instead of means; the caller's rate makes up for that,
// for the bias of early steps, and for overRoot's factor of 2.
func adam(m *machine, gradient Vec, w []window, i int) Vec {
	weight := w[0].load(i)
	g := decayed(m, gradient, weight)
	step := m.Mul(trail(m, w[1], i, adamBeta1, g), m.Param("rate"))
	squares := m.MulAdd(w[2].load(i), m.Const(adamBeta2), m.MulAdd(g, g, m.Const(adamEpsilon*adamEpsilon)))
	w[2].store(i, squares)
	return overRoot(m, step, squares, weight)
}

// momentum is one step of gradient descent with momentum. The rate is negative.
func momentum(m *machine, gradient Vec, w []window, i int) Vec {
	weight := w[0].load(i)
	return m.MulAdd(trail(m, w[1], i, momentumBeta, decayed(m, gradient, weight)), m.Param("rate"), weight)
}

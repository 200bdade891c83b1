package speed

import (
	"context"
	"math/rand/v2"

	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

var kinds = []kind{
	{"gemm", func(j Job) []int { return []int{j.M, j.N, j.K} }, gemm},
	{"train", func(j Job) []int { return append(networkSizes(j), j.Batch) }, train},
	{"sim", func(j Job) []int { return []int{j.Rows, j.Batch, j.Inputs, j.Hidden} }, sim},
	{"predict", networkSizes, predict},
	{"som-batch", mapSizes, somBatch},
	{"som-online", mapSizes, somOnline},
}

func networkSizes(j Job) []int { return append([]int{j.Rows, len(j.Layers) - 1}, j.Layers...) }
func mapSizes(j Job) []int     { return []int{j.Rows, j.Inputs, j.Side} }

const rate = 1e-3 // of Adam, as in the peers

func newRand() *rand.Rand { return rand.New(rand.NewPCG(0, 0)) }

// uniform returns a dense, aligned matrix of values from 0 to 1.
func uniform(rows, cols int, rng *rand.Rand) tensor.Matrix {
	m := tensor.Dense(rows, cols, tensor.Aligned(rows*cols))
	for i := range m.Data {
		m.Data[i] = rng.Float32()
	}
	return m
}

// newNetwork returns sigmoid layers under a head of the given kind, and the flops of one row's way up.
func newNetwork(sizes []int, head net.Kind, rng *rand.Rand) (n net.Network, flops float64) {
	for i, neurons := range sizes[1:] {
		n = append(n, net.NewLayer(net.Sigmoid, sizes[i], neurons, 1, rng))
		flops += 2 * float64(sizes[i]) * float64(neurons)
	}
	n[len(n)-1].(*net.Dense).Activation = head
	return n, flops
}

// must stops on an error that valid jobs cannot cause.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func gemm(e *kernels.Engine, j Job) work {
	rng := newRand()
	a, b, c := uniform(j.M, j.K, rng), uniform(j.K, j.N, rng), uniform(j.M, j.N, rng)
	return work{func() { e.Mul(&c, &a, &b, kernels.Epilogue{}) }, 1, 2 * float64(j.M) * float64(j.N) * float64(j.K)}
}

// epoch is the work of one epoch. No gradient goes back through the first layer.
func epoch(t *net.Trainer, n net.Network, rows int, forward float64) work {
	flops := 3*forward - 2*float64(n[0].Inputs())*float64(n[0].Neurons())
	return work{func() { must(t.Epoch(context.Background())) }, 1, float64(rows) * flops}
}

func train(e *kernels.Engine, j Job) work {
	rng := newRand()
	n, flops := newNetwork(j.Layers, net.Softmax, rng)
	data := net.Data{X: uniform(j.Rows, n.Inputs(), rng), Labels: make([]int, j.Rows)}
	for i := range data.Labels {
		data.Labels[i] = i % n.Outputs()
	}
	return epoch(net.NewTrainer(e, n, data, net.Config{Batch: j.Batch, Rate: rate}), n, j.Rows, flops)
}

// sim is an epoch as pretraining has it: a pass that ranks the neurons, and then batches of shuffled rows.
func sim(e *kernels.Engine, j Job) work {
	rng := newRand()
	n, flops := newNetwork([]int{j.Inputs, j.Hidden, j.Inputs}, net.Sigmoid, rng)
	x := uniform(j.Rows, j.Inputs, rng)
	config := net.Config{Batch: j.Batch, Rand: rng, Rate: rate, Penalties: []net.Penalty{infomax.KL(j.Hidden, 10, 0.1, false)}}
	return epoch(net.NewTrainer(e, n, net.Data{X: x, Targets: x}, config), n, j.Rows, flops)
}

func predict(e *kernels.Engine, j Job) work {
	rng := newRand()
	n, flops := newNetwork(j.Layers, net.Softmax, rng)
	p, x, probabilities := net.NewPredictor(e, n), uniform(j.Rows, n.Inputs(), rng), uniform(j.Rows, n.Outputs(), rng)
	return work{func() { p.Predict(probabilities, x) }, 1, float64(j.Rows) * flops}
}

// sampledMap returns a job's rows, and a square grid with a codebook of the first of them.
func sampledMap(j Job) (x tensor.Matrix, grid som.Grid, codebook tensor.Matrix) {
	x, grid = uniform(j.Rows, j.Inputs, newRand()), som.Grid{Width: j.Side, Height: j.Side}
	rows := make([]int, grid.Units())
	for u := range rows {
		rows[u] = u % j.Rows
	}
	return x, grid, x.Pick(rows)
}

func searchFlops(j Job) float64 {
	return 2 * float64(j.Rows) * float64(j.Inputs) * float64(j.Side*j.Side)
}

// somBatch times a whole fit with the default start and radii, since an epoch costs less the less the units move.
func somBatch(e *kernels.Engine, j Job) work {
	x, grid, _ := sampledMap(j)
	options := som.Options{Grid: grid, Epochs: 100}
	return work{func() { must(som.Fit(context.Background(), e, x, options)) }, options.Epochs, searchFlops(j)}
}

// somOnline times a whole run, from checking the rows to the finished map.
func somOnline(e *kernels.Engine, j Job) work {
	x, grid, codebook := sampledMap(j)
	options := som.Options{Grid: grid, Start: codebook, Online: true, Epochs: max(2, min(200, int(4e9/searchFlops(j))))}
	return work{func() { must(som.Fit(context.Background(), e, x, options)) }, options.Epochs, 2 * searchFlops(j)}
}

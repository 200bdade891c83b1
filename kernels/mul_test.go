package kernels

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/pith/pith/tensor"
)

// A form is one way to ask for the product of a and b.
type form struct {
	name   string
	aT, bT bool
	mul    func(e *Engine, dst, a, b *tensor.Matrix, finish Epilogue)
}

var forms = []form{
	{"Mul", false, false, (*Engine).Mul},
	{"MulAT", true, false, (*Engine).MulAT},
	{"MulBT", false, true, (*Engine).MulBT},
	{"MulFrozen", false, false, func(e *Engine, dst, a, b *tensor.Matrix, finish Epilogue) {
		e.MulFrozen(dst, a, e.Freeze(*b), finish)
	}},
}

// operand returns a matrix, stored transposed if need be, and a reader of its elements.
func (l *lab) operand(rows, cols int, transposed bool) (tensor.Matrix, func(i, j int) float64) {
	if transposed {
		m := l.matrix(cols, rows, -1, 1)
		return m, func(i, j int) float64 { return at(m, j, i) }
	}
	m := l.matrix(rows, cols, -1, 1)
	return m, func(i, j int) float64 { return at(m, i, j) }
}

// An ending makes an epilogue for dst, and the function of the sum that it should store.
type ending func(l *lab, dst tensor.Matrix) (Epilogue, func(sum float64, i, j int) float64)

var endings = map[string]ending{
	"none": func(*lab, tensor.Matrix) (Epilogue, func(float64, int, int) float64) {
		return Epilogue{}, func(sum float64, _, _ int) float64 { return sum }
	},
	"bias": func(l *lab, dst tensor.Matrix) (Epilogue, func(float64, int, int) float64) {
		bias := l.row(dst.Cols, -1, 1)
		return Bias(bias), func(sum float64, _, j int) float64 { return sum + float64(bias[j]) }
	},
	"sigmoid": func(l *lab, dst tensor.Matrix) (Epilogue, func(float64, int, int) float64) {
		bias := l.row(dst.Cols, -1, 1)
		return Sigmoid(bias), func(sum float64, _, j int) float64 { return 1 / (1 + math.Exp(-sum-float64(bias[j]))) }
	},
	"slope in place": func(l *lab, dst tensor.Matrix) (Epilogue, func(float64, int, int) float64) {
		bias, y := l.row(dst.Cols, -1, 1), l.matrix(dst.Rows, dst.Cols, 0, 1)
		dst.CopyFrom(y)
		return Slope(&dst, bias), func(sum float64, i, j int) float64 {
			return (sum + float64(bias[j])) * at(y, i, j) * (1 - at(y, i, j))
		}
	},
	"adam": func(l *lab, dst tensor.Matrix) (Epilogue, func(float64, int, int) float64) {
		w, first, second := l.matrix(dst.Rows, dst.Cols, -1, 1), l.matrix(dst.Rows, dst.Cols, -1, 1), l.matrix(dst.Rows, dst.Cols, 1, 2)
		dst.CopyFrom(w)
		m, v := first.Clone(), second.Clone()
		return Adam(&first, &second, 0.5, 0.25), func(sum float64, i, j int) float64 {
			g := sum + 0.25*at(w, i, j)
			return at(w, i, j) - 0.5*(0.9*at(m, i, j)+g)/math.Sqrt(0.999*at(v, i, j)+g*g)
		}
	},
	"momentum": func(l *lab, dst tensor.Matrix) (Epilogue, func(float64, int, int) float64) {
		w, velocity := l.matrix(dst.Rows, dst.Cols, -1, 1), l.matrix(dst.Rows, dst.Cols, -1, 1)
		dst.CopyFrom(w)
		v := velocity.Clone()
		return Momentum(&velocity, 0.5, 0.25), func(sum float64, i, j int) float64 {
			return at(w, i, j) - 0.5*(0.9*at(v, i, j)+sum+0.25*at(w, i, j))
		}
	},
}

func (l *lab) checkProduct(f form, m, n, k int) {
	a, aAt := l.operand(m, k, f.aT)
	b, bAt := l.operand(k, n, f.bT)
	sums := make([]float64, m*n)
	for i := range sums {
		for t := range k {
			sums[i] += aAt(i/n, t) * bAt(t, i%n)
		}
	}
	for name, end := range endings {
		dst := l.output(m, n)
		finish, want := end(l, dst)
		f.mul(l.Engine, &dst, &a, &b, finish)
		l.check(fmt.Sprintf("%s, %s, depth %d", f.name, name, k), dst, func(i, j int) (float64, float64) {
			return want(sums[i*n+j], i, j), 2e-7 * float64(k+4)
		})
	}
	l.finishCase()
}

func TestProductsAroundTileEdges(t *testing.T) {
	eachSet(t, func(l *lab) {
		depths := []int{1, 2, 3, 15, 16, 17, 40, 65}
		for _, f := range forms {
			for _, n := range l.widths() {
				for _, m := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 23} {
					if !testing.Short() || l.rng.IntN(4) == 0 {
						l.checkProduct(f, m, n, depths[l.rng.IntN(len(depths))])
					}
				}
			}
		}
	})
}

func TestProductsThatNeedBlocks(t *testing.T) {
	eachSet(t, func(l *lab) {
		for _, f := range forms {
			for _, s := range [][3]int{{1, 530, 700}, {25, 34, 2100}, {2100, 18, 130}, {200, 2, 70}, {3, 70, 1500}, {1, 1, 300}, {1, 3, 132}, {1, 6, 256}, {1, 15, 128}, {1, 9000, 40}, {900, 300, 3}} {
				l.checkProduct(f, s[0], s[1], s[2])
			}
		}
	})
}

func TestProductsOfDenseColumns(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(k, m int) {
			if k < 10 {
				k *= k // below and beyond the length of a vector
			}
			a, b, dst := l.matrix(m, k, -1, 1), tensor.Dense(k, 1, l.row(k, -1, 1)), tensor.Dense(m, 1, l.output(1, m).Data)
			l.Mul(&dst, &a, &b, Epilogue{})
			l.check("Mul", dst, func(i, _ int) (sum, tolerance float64) {
				for t := range k {
					sum += at(a, i, t) * at(b, t, 0)
				}
				return sum, 2e-7 * float64(k+4)
			})
		})
	})
}

func TestEmptySumLeavesTheEpilogue(t *testing.T) {
	eachSet(t, func(l *lab) {
		dst, a, b, bias := l.output(3, 5), tensor.New(3, 0), tensor.New(0, 5), l.row(5, -1, 1)
		l.Mul(&dst, &a, &b, Bias(bias))
		l.check("empty sum", dst, func(_, j int) (float64, float64) { return float64(bias[j]), 0 })
	})
}

func TestDistances(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			k := 1 + l.rng.IntN(20)
			a, b, start, dst := l.matrix(rows, k, 1e4, 1e4+1), l.matrix(k, cols, 1e4, 1e4+1), l.row(cols, 0, 1), l.output(rows, cols)
			l.Distances(&dst, &a, &b, start)
			l.check("Distances", dst, func(i, j int) (float64, float64) {
				sum := float64(start[j])
				for t := range k {
					sum += math.Pow(at(a, i, t)-at(b, t, j), 2)
				}
				return sum, sum * float64(k+2) * roundoff
			})
		})
	})
}

func TestSigmoidErrorBound(t *testing.T) {
	eachSet(t, func(l *lab) {
		x := slices.Concat(l.row(20000, -35, 35), l.row(20000, -3, 3), []float32{0, 400, -400, 3e38, -3e38})
		dst, sums := l.output(1, len(x)), tensor.AsRow(x)
		l.Apply(&dst, &sums, Sigmoid(nil))
		l.check("sigmoid", dst, func(_, j int) (float64, float64) { return 1 / (1 + math.Exp(-float64(x[j]))), 3e-7 })
	})
}

// TestAdamFollowsTheTextbook also covers the moments, which later steps depend on.
func TestAdamFollowsTheTextbook(t *testing.T) {
	eachSet(t, func(l *lab) {
		const n = 21
		w, first, second, one := tensor.New(1, n), tensor.New(1, n), tensor.New(1, n), tensor.AsRow([]float32{1})
		var want, m, v [n]float64
		var clock AdamClock
		for step := 1.0; step <= 50; step++ {
			g := tensor.AsRow(l.row(n, -1, 2))
			l.Mul(&w, &one, &g, Adam(&first, &second, 0.01*clock.Tick(), 0))
			l.check("Adam", w, func(_, j int) (float64, float64) {
				m[j], v[j] = 0.9*m[j]+0.1*at(g, 0, j), 0.999*v[j]+0.001*math.Pow(at(g, 0, j), 2)
				want[j] -= 0.01 * m[j] / (1 - math.Pow(0.9, step)) / math.Sqrt(v[j]/(1-math.Pow(0.999, step))+1e-16)
				return want[j], 1e-6
			})
		}
	})
}

func TestDecayNeverReachesSubnormals(t *testing.T) {
	eachSet(t, func(l *lab) {
		const n = 5
		w, first, second := l.matrix(1, n, -1, 1), l.matrix(1, n, -1, 1), l.matrix(1, n, 0, 1)
		a, noGradient := tensor.New(1, 0), tensor.New(0, n)
		var clock AdamClock
		for step := range 100_000 {
			l.Mul(&w, &a, &noGradient, Adam(&first, &second, 0.01*clock.Tick(), 1e-4))
			for _, m := range []tensor.Matrix{w, first, second} {
				for _, v := range m.Row(0) {
					if v != 0 && !(math.Abs(float64(v)) >= 0x1p-126) {
						l.Fatalf("step %d holds %v", step, v)
					}
				}
			}
		}
	})
}

func TestThreadsAndBatchesDoNotChangeBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	eachSet(t, func(l *lab) {
		same := func(what string, got, want tensor.Matrix) {
			l.check(what, got, func(i, j int) (float64, float64) { return at(want, i, j), 0 })
		}
		for _, s := range [][3]int{{301, 50, 400}, {30, 450, 600}, {2, 900, 1400}} {
			for _, f := range forms {
				a, _ := l.operand(s[0], s[2], f.aT)
				b, _ := l.operand(s[2], s[1], f.bT)
				want := l.output(s[0], s[1])
				f.mul(l.Engine, &want, &a, &b, Epilogue{})
				for _, threads := range []int{2, 7} {
					got := l.output(s[0], s[1])
					f.mul(l.Set.NewEngine(threads), &got, &a, &b, Epilogue{})
					same(f.name, got, want)
				}
				if f.name == "MulFrozen" {
					got, row := l.output(1, s[1]), a.RowRange(0, 1)
					f.mul(l.Engine, &got, &row, &b, Epilogue{})
					same("one row", got, want)
				}
			}
		}
	})
}

func TestAlongsideSharesTheThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for _, threads := range []int{1, 2, 5} {
		// fill shows that an engine runs so many tasks at once, and has no further worker.
		fill := func(e *Engine, workers int) {
			var met sync.WaitGroup
			met.Add(workers)
			e.Each(workers, func(_, _ int) { met.Done(); met.Wait() })
			e.Each(100, func(_, worker int) {
				if runtime.Gosched(); worker >= workers {
					t.Errorf("of %d threads, worker %d runs in a share of %d", threads, worker, workers)
				}
			})
		}
		e, runs, halfway := NewEngine(threads), 0, make(chan bool, 1)
		wait := e.Alongside(func(e *Engine) {
			if runs++; threads > 1 {
				fill(e, threads/2)
				halfway <- true
				for e.team.lent.Load() > 0 {
					runtime.Gosched()
				}
			}
			fill(e, threads)
		})
		if fill(e, threads-threads/2); threads > 1 {
			<-halfway
		}
		wait()
		wait()
		if fill(e, threads); runs != 1 {
			t.Errorf("the job ran %d times", runs)
		}
	}
}

func TestEachRunsEveryTaskOnceAndLeavesNoGoroutine(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	before, e := runtime.NumGoroutine(), NewEngine(4)
	for tasks := range 200 {
		runs := make([]int, tasks)
		e.Each(tasks, func(task, _ int) { runs[task]++ })
		if slices.ContainsFunc(runs, func(n int) bool { return n != 1 }) {
			t.Fatalf("tasks ran %v times", runs)
		}
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("helpers outlive their work")
		}
	}
}

func TestMisfitsPanic(t *testing.T) {
	e, square, wide := NewEngine(1), tensor.New(2, 2), tensor.New(2, 3)
	short, dense := tensor.Matrix{Data: make([]float32, 3), Rows: 2, Cols: 2, Stride: 2}, tensor.Dense(2, 2, make([]float32, 4))
	for name, misuse := range map[string]func(){
		"shape":  func() { e.Mul(&square, &square, &wide, Epilogue{}) },
		"slice":  func() { e.Mul(&square, &short, &square, Epilogue{}) },
		"bias":   func() { e.Mul(&square, &dense, &dense, Bias(make([]float32, 1))) },
		"stride": func() { e.Mul(&square, &dense, &dense, Slope(&dense, nil)) },
		"rows":   func() { e.Log(square, wide) },
		"target": func() { e.Tally(NewTotals(2, make([]float32, 2)), dense, []Entry{{Sum: 2}}, 0, 2) },
	} {
		if !panics(misuse) {
			t.Errorf("a wrong %s does not panic", name)
		}
	}
}

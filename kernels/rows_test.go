package kernels

import (
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/tensor"
)

func TestExp(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			src, dst := l.matrix(rows, cols, -50, 25), l.output(rows, cols)
			l.Exp(dst, src, -2, 0.5)
			l.check("Exp", dst, func(i, j int) (float64, float64) {
				x := min(-2*at(src, i, j), 88)
				if x < -40 {
					return 0, 0
				}
				return 0.5 * math.Exp(x), 0.5 * math.Exp(x) * (3e-7 + 1e-7*math.Abs(x))
			})
		})
	})
}

func TestLog(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			src, dst := l.matrix(rows, cols, 0, []float32{0, 1e-9, 2, 1e30}[(rows+cols)%4]), l.output(rows, cols)
			l.Set.Log(dst, src)
			l.check("Log", dst, func(i, j int) (float64, float64) {
				want := max(math.Log(at(src, i, j)), -40)
				return want, 2e-7 * max(1, math.Abs(want))
			})
		})
	})
}

func TestScaleMixAndDotRows(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			a, b, gains, dst := l.matrix(rows, cols, -1, 1), l.matrix(rows, cols, -1, 1), l.row(rows, -2, 2), l.output(rows, cols)
			l.ScaleRows(dst, a, gains)
			l.check("ScaleRows", dst, func(i, j int) (float64, float64) { return at(a, i, j) * float64(gains[i]), 2e-7 })

			shares, common := l.row(rows, -1, 1), l.row(cols, -1, 1)
			l.MixRows(dst, a, gains, shares, common)
			l.check("MixRows", dst, func(i, j int) (float64, float64) {
				return at(a, i, j)*float64(gains[i]) + float64(shares[i])*float64(common[j]), 5e-7
			})

			dots := l.output(1, rows)
			l.DotRows(dots.Data, a, b)
			l.check("DotRows", dots, func(_, i int) (sum, tolerance float64) {
				for j := range cols {
					sum += at(a, i, j) * at(b, i, j)
				}
				return sum, 2e-7 * float64(cols)
			})
		})
	})
}

func TestMulAddAndSquash(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			u, dst := l.matrix(rows, cols, -8, 8), l.output(rows, cols)
			a, b, c := l.row(cols, -1, 1), l.row(cols, -1, 1), l.matrix(rows, cols, -1, 1)
			l.MulAdd(dst, u, tensor.Repeat(rows, a), c)
			l.check("MulAdd", dst, func(i, j int) (float64, float64) { return at(u, i, j)*float64(a[j]) + at(c, i, j), 1e-6 })

			dst.CopyFrom(u)
			l.Squash(dst, a, b, c.Row(0))
			l.check("Squash", dst, func(i, j int) (float64, float64) {
				return float64(a[j])*at(u, i, j) + float64(b[j])*math.Asinh(at(u, i, j)) + at(c, 0, j), 2e-6
			})
		})
	})
}

func TestGather(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			src, dst, picks := l.matrix(5, cols, -1, 1), l.output(rows, cols), make([]Pick, rows)
			for i := range picks {
				picks[i] = Pick{l.rng.Int32N(5), l.rng.Int32N(5), float32(i%3) - 1}
			}
			l.Gather(dst, src, picks)
			l.check("Gather", dst, func(i, j int) (float64, float64) {
				own, other, share := at(src, int(picks[i].Row), j), at(src, int(picks[i].Other), j), float64(picks[i].Share)
				return own + share*(other-own), 3e-7 * math.Abs(share)
			})
		})
	})
}

func TestSoftmax(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			centre := []float32{0, 400, -400}[cols%3]
			src, dst := l.matrix(rows, cols, centre-5, centre+5), l.output(rows, cols)
			src.Row(0)[0] += 400
			l.Softmax(dst, src, 2)
			l.check("Softmax", dst, func(i, j int) (float64, float64) {
				var sum float64
				for _, v := range src.Row(i) {
					sum += math.Exp(float64(v) - at(src, i, j))
				}
				return 2 / sum, 2e-6
			})
		})
	})
}

func TestExpSlope(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			gradient, y, scale := l.matrix(rows, cols, -1, 1), l.matrix(rows, cols, 0, 1), l.row(cols, -1, 1)
			e, normalized := gradient.Clone(), rows > 1
			l.ExpSlope(gradient, y, scale, normalized)
			l.check("ExpSlope", gradient, func(i, j int) (float64, float64) {
				centred := at(e, i, j)
				for t := 0; normalized && t < cols; t++ {
					centred -= at(y, i, t) * at(e, i, t)
				}
				return float64(scale[j]) * at(y, i, j) * centred, 2e-7 * float64(cols+1)
			})
		})
	})
}

func TestSquaredError(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			gradient, y, target := l.output(rows, cols), l.matrix(rows, cols, 0, 1), l.matrix(rows, cols, 0, 1)
			got, want := l.SquaredError(gradient, y, target, 0.5), 0.0
			l.check("gradient", gradient, func(i, j int) (float64, float64) {
				miss := at(y, i, j) - at(target, i, j)
				want += miss * miss
				return 0.5 * miss * at(y, i, j) * (1 - at(y, i, j)), 1e-7
			})
			l.check("sum", tensor.AsRow([]float32{got}), func(_, _ int) (float64, float64) { return want, 1e-5 * want })
		})
	})
}

func TestMoments(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			m, got := l.matrix(rows, cols, 100, 101), l.output(2, cols)
			l.Moments(got.Row(0), got.Row(1), m)
			l.check("Moments", got, func(moment, j int) (float64, float64) {
				var mean, variance float64
				for i := range rows {
					mean += at(m, i, j) / float64(rows)
				}
				for i := range rows {
					variance += math.Pow(at(m, i, j)-mean, 2) / float64(rows)
				}
				return []float64{mean, variance}[moment], 1e-5
			})
		})
	})
}

func TestTranspose(t *testing.T) {
	eachSet(t, func(l *lab) {
		for _, rows := range append(l.widths()[:9], 1030) {
			for _, cols := range []int{1, 3, 4, 5, 8, 129} {
				src, dst := l.matrix(rows, cols, -1, 1), l.output(cols, rows)
				l.Transpose(dst, src)
				l.check("Transpose", dst, func(i, j int) (float64, float64) { return at(src, j, i), 0 })
			}
		}
	})
}

func TestNoiseDependsOnPositionAlone(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			m, sd, flat := l.matrix(rows, cols, 1, 1), l.row(cols, 0, 2), tensor.New(1, rows*cols)
			l.AddNoise(m, sd, 1<<32-9)
			Portable.AddNoise(flat, slices.Repeat([]float32{1}, rows*cols), 1<<32-9)
			l.check("AddNoise", m, func(i, j int) (float64, float64) { return 1 + float64(sd[j])*at(flat, 0, i*cols+j), 2e-6 })
		})
	})
}

func TestNoiseIsStandardAndUncorrelated(t *testing.T) {
	const n = 200_000
	noise := tensor.New(1, n)
	Best().AddNoise(noise, slices.Repeat([]float32{1}, n), 7)
	var mean, variance, lagged float64
	for j := 1; j < n; j++ {
		v := at(noise, 0, j)
		mean, variance, lagged = mean+v/n, variance+v*v/n, lagged+v*at(noise, 0, j-1)/n
	}
	if limit := 5 / math.Sqrt(n); math.Abs(mean) > limit || math.Abs(variance-1) > limit*math.Sqrt2 || math.Abs(lagged) > limit {
		t.Errorf("mean %v, variance %v, correlation %v", mean, variance, lagged)
	}
}

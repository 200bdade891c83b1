package main

import "math"

const (
	expFloor     = -40 // exp is 0 below it, so that products of results stay normal
	expCeiling   = 88  // the last whole number whose exp is finite
	sigmoidLimit = 30  // beyond it the sigmoid is within 1e-13 of 0 or 1
)

// polynomial is c[0] + c[1]*x + c[2]*x*x + ..., by Horner's rule.
func polynomial(m *machine, x Vec, c ...float64) Vec {
	sum := m.Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = m.MulAdd(x, sum, m.Const(c[i]))
	}
	return sum
}

// reduce splits exp(sign*x) into 2^-r times a whole power of two, with |r| <= 1/2.
func reduce(m *machine, x Vec, sign float64) (r, power Vec) {
	// Adding 1.5*2^23 rounds to a whole number, and leaves it in the low bits. 127 is the exponent's bias.
	rounder := m.Const(3<<22 + 127)
	rounded := m.MulAdd(x, m.Const(sign*math.Log2E), rounder)
	return m.MulAdd(x, m.Const(-sign*math.Log2E), m.Sub(rounded, rounder)), m.Shift(left, rounded, 23)
}

// plainExp is e^x for x from expFloor to expCeiling.
func plainExp(m *machine, x Vec) Vec {
	r, power := reduce(m, x, 1)
	// The minimax polynomial for 2^-r that is exact at 0. Its relative error is 9.2e-8.
	return m.Mul(polynomial(m, r, 1, -0.693147004, 0.240222424, -0.0555073358, 0.00967151299, -0.00132647273), power)
}

// exp is e^x for any x up to expCeiling.
func exp(m *machine, x Vec) Vec {
	floor := m.Const(expFloor)
	return m.IfLess(x, floor, m.Const(0), plainExp(m, m.Max(x, floor)))
}

// sigmoid is 1 / (1 + e^-x). It must divide anyway, so it takes 2^-r as the
// minimax quotient p/q of two quadratics, whose relative error is 4.4e-7.
func sigmoid(m *machine, x Vec) Vec {
	r, power := reduce(m, m.Min(m.Max(x, m.Const(-sigmoidLimit)), m.Const(sigmoidLimit)), -1)
	a, b := m.Const(25.0391273), m.Const(8.67784595)
	p := m.MulAdd(m.Sub(r, b), r, a)
	q := m.MulAdd(m.Add(r, b), r, a)
	return m.Div(q, m.MulAdd(p, power, q))
}

// overRoot is -2 * x / sqrt(y) + z. One Newton step refines the estimate r of 1/sqrt(y) to -r/2 * (y*r*r - 3).
func overRoot(m *machine, x, y, z Vec) Vec {
	r := m.RoughInvSqrt(y)
	residual := m.MulAdd(m.Mul(y, r), r, m.Const(-3))
	return m.MulAdd(m.Mul(x, r), residual, z)
}

// timesSlope multiplies e by the sigmoid's derivative, given the sigmoid's output.
func timesSlope(m *machine, e, output Vec) Vec {
	return flushed(m, m.Mul(e, output), m.Sub(m.Const(1), output))
}

// logarithm is the natural logarithm of a positive, normal x.
func logarithm(m *machine, x Vec) Vec {
	// x = 2^n * y with y between sqrt(1/2) and sqrt(2), and log y = 2 atanh s.
	n := m.Shift(rightSigned, m.SubInt(x, m.Const(math.Sqrt2/2)), 23)
	y := m.SubInt(x, m.Shift(left, n, 23))
	s := m.Div(m.Sub(y, m.Const(1)), m.Add(y, m.Const(1)))
	series := polynomial(m, m.Mul(s, s), 2, 2./3, 2./5, 2./7, 2./9)
	return m.MulAdd(m.ToFloat(n), m.Const(math.Ln2), m.Mul(s, series))
}

// asinh is log(x + sqrt(x*x + 1)), computed on |x| to avoid cancellation.
func asinh(m *machine, x Vec) Vec {
	sign := m.And(x, m.Bits(1<<31))
	square := m.MulAdd(x, x, m.Const(1))
	return m.Xor(logarithm(m, overRoot(m, m.Mul(square, m.Const(-0.5)), square, m.Xor(x, sign))), sign)
}

// Adding and subtracting flusher rounds a small number to a multiple of 2^-60,
// about 1e-18. The product of two such numbers is zero or normal, which
// matters because some processors are a hundred times slower on subnormals.
const flusher = 0x1p-36

// flush rounds tiny numbers to zero.
func flush(m *machine, x Vec) Vec { return m.Sub(m.Add(x, m.Const(flusher)), m.Const(flusher)) }

// flushed is flush(a * b).
func flushed(m *machine, a, b Vec) Vec {
	return m.Sub(m.MulAdd(a, b, m.Const(flusher)), m.Const(flusher))
}

// hash turns counters into independent random bits.
func hash(m *machine, bits Vec) Vec {
	for _, odd := range []uint32{0x85ebca6b, 0xc2b2ae35} { // the multipliers of MurmurHash3
		bits = m.MulInt(m.Xor(bits, m.Shift(right, bits, 15)), m.Bits(odd))
	}
	return m.Xor(bits, m.Shift(right, bits, 16))
}

// bell turns hashes into numbers of mean 0 and variance 1. Each is the sum
// of four bytes, which is close to a normal distribution.
func bell(m *machine, hash Vec) Vec {
	evenBytes := m.Bits(0x00ff00ff)
	pairs := m.AddInt(m.And(hash, evenBytes), m.And(m.Shift(right, hash, 8), evenBytes))
	sum := m.Shift(right, m.AddInt(pairs, m.Shift(left, pairs, 16)), 16)
	mean, sd := 4*255./2, math.Sqrt(4*(256*256-1)/12.)
	return m.MulAdd(m.ToFloat(sum), m.Const(1/sd), m.Const(-mean/sd))
}

package main

import "math"

// A Vec is a vector of float32 lanes. Some operations treat the lanes as uint32.
type Vec struct{ *value }

// An Int is a count, an address, or a distance in bytes.
type Int struct{ *value }

func freshVec() Vec { return Vec{&value{class: vector}} }
func freshInt() Int { return Int{&value{class: integer}} }

// An Index is a register times a scale that the set's addresses support. Its zero value is 0.
type Index struct {
	Int
	scale int
}

// A Mem is the address base + index + offset.
type Mem struct {
	base   Int
	index  Index
	offset int
}

func (a Mem) values() []*value { return []*value{a.base.value, a.index.value} }

// A Tail is the number of lanes in use, one or more, in the last vector of a
// row. A nil *Tail stands for a whole vector.
type Tail struct{ count, mask Int }

// An op is an operation on two vectors or on two integers.
type op int

const (
	add op = iota
	sub
	mul
	div
	minimum
	maximum
	and
	xor
	addInt
	subInt
	mulInt
)

// A shift moves the bits of each lane.
type shift int

const (
	left shift = iota
	right
	rightSigned
)

// A backend emits the instructions of one set. Its exported methods, with
// those of machine, are all that a description may use.
type backend interface {
	// Arg loads an int field of the kernel's arguments.
	Arg(field string) Int
	// LoadInt loads an int32 from memory.
	LoadInt(from Mem) Int
	// Multiples returns 0, stride, 2*stride and so on, n in all.
	Multiples(stride Int, n int) []Index
	// Tail prepares to load and store the first count lanes of vectors.
	Tail(count Int) *Tail

	// Load reads a vector. Lanes beyond the tail are not read and become zero.
	Load(from Mem, tail *Tail) Vec
	// Store writes a vector, up to the tail.
	Store(to Mem, v Vec, tail *Tail)
	// Broadcast copies one float32 to every lane.
	Broadcast(from Mem) Vec
	// Factor is a cheaper Broadcast that serves only as the second operand of MulAdd.
	Factor(from Mem) Vec
	// StoreFirst writes lane 0.
	StoreFirst(to Mem, v Vec)
	// StoreSums writes the sum of each of up to four vectors. It may overwrite four values.
	StoreSums(to Mem, vs []Vec)
	// LoadColumns reads columns of as many rows as a vector has lanes: four, or as many as those rows.
	LoadColumns(row func(i int) Mem, count int) []Vec
	// Prefetch announces a use of memory.
	Prefetch(at Mem)

	// MulAdd is a*b + c.
	MulAdd(a, b, c Vec) Vec
	// RoughInvSqrt is 1/sqrt(a), to 11 bits or more, for positive a.
	RoughInvSqrt(a Vec) Vec
	// Sqrt is the square root, correctly rounded.
	Sqrt(a Vec) Vec
	// IfLess is a < b ? yes : no, lane by lane.
	IfLess(a, b, yes, no Vec) Vec
	// Shift moves each lane by n bits.
	Shift(s shift, a Vec, n int) Vec
	// ToFloat converts lanes that hold int32.
	ToFloat(a Vec) Vec

	param(field string) Vec
	pointer(span string) Int // to the data of a span
	stride(span string) Int  // of a span, in values
	compute(o op, a, b Int) Int
	binary(o op, a, b Vec) Vec
	swap(a Vec, distance int) Vec // exchanges the lanes i and i^distance
	move(dst, src *value)
	align()
	jump(label string)
	jumpIf(a Int, c comparison, b Int, label string)
	countDown(n Int, label string) // decrements n and jumps unless it is then zero

	registers() map[class][]string
	function(name, body string) string
	file(functions string) string
}

// A machine is the vector computer that kernels are described for.
type machine struct {
	*program
	backend
	constants constantPolicy
}

func (m *machine) Add(a, b Vec) Vec    { return m.binary(add, a, b) }
func (m *machine) Sub(a, b Vec) Vec    { return m.binary(sub, a, b) }
func (m *machine) Mul(a, b Vec) Vec    { return m.binary(mul, a, b) }
func (m *machine) Div(a, b Vec) Vec    { return m.binary(div, a, b) }
func (m *machine) Min(a, b Vec) Vec    { return m.binary(minimum, a, b) }
func (m *machine) Max(a, b Vec) Vec    { return m.binary(maximum, a, b) }
func (m *machine) And(a, b Vec) Vec    { return m.binary(and, a, b) }
func (m *machine) Xor(a, b Vec) Vec    { return m.binary(xor, a, b) }
func (m *machine) AddInt(a, b Vec) Vec { return m.binary(addInt, a, b) }
func (m *machine) SubInt(a, b Vec) Vec { return m.binary(subInt, a, b) }
func (m *machine) MulInt(a, b Vec) Vec { return m.binary(mulInt, a, b) }

// Plus is a + b. If a is an address, so is the result.
func (m *machine) Plus(a, b Int) Int {
	sum := m.compute(add, a, b)
	sum.span = a.span
	return sum
}

// Times is a * b.
func (m *machine) Times(a, b Int) Int { return m.compute(mul, a, b) }

// Advance adds step to n.
func (m *machine) Advance(n, step Int) { m.assign(n.value, m.Plus(n, step).value) }

// Imm is an integer constant.
func Imm(n int) Int { return Int{&value{class: integer, constant: true, number: n}} }

// Narrow makes the kernel's vectors at most four lanes wide, for rows so short that a wider one would
// mostly fetch what is not wanted. It must come first, and rules out constants, which keep their width.
func (m *machine) Narrow() { m.lanes = min(m.lanes, 4) }

// Vectors is the size of n vectors, in bytes.
func (m *machine) Vectors(n int) Int { return Imm(n * m.lanes * 4) }

// Param broadcasts a float32 field of the kernel's arguments.
func (m *machine) Param(field string) Vec {
	v := m.param(field)
	m.code[len(m.code)-1].invariant = field
	return v
}

// Const has x in every lane.
func (m *machine) Const(x float64) Vec { return m.Bits(math.Float32bits(float32(x))) }

// Bits has the given bits in every lane.
func (m *machine) Bits(bits uint32) Vec { return m.lanesOf(func(int) uint32 { return bits }) }

// Iota has the uint32 i in lane i.
func (m *machine) Iota() Vec { return m.lanesOf(func(i int) uint32 { return uint32(i) }) }

// Ramp has the float32 i in lane i.
func (m *machine) Ramp() Vec {
	return m.lanesOf(func(i int) uint32 { return math.Float32bits(float32(i)) })
}

func (m *machine) lanesOf(lane func(i int) uint32) Vec {
	bits := make([]uint32, m.lanes)
	for i := range bits {
		bits[i] = lane(i)
	}
	return m.constant(bits)
}

// Var returns a variable that starts as v and may be changed by Set.
func (m *machine) Var(v Vec) Vec {
	variable := freshVec()
	m.move(variable.value, v.value)
	return variable
}

// Counter returns a variable that starts as n and may be changed by Advance.
func (m *machine) Counter(n Int) Int {
	variable := freshInt()
	variable.span = n.span
	m.move(variable.value, n.value)
	return variable
}

// Set stores a result, which must have no other use, in a variable.
func (m *machine) Set(variable, result Vec) { m.assign(variable.value, result.value) }

// assign has result computed right into variable, unless that would overwrite
// the variable while the computation still needs it.
func (m *machine) assign(variable, result *value) {
	born, lastRead := len(m.code), -1
	for i := len(m.code) - 1; i >= 0 && m.code[i].label == ""; i-- {
		for _, v := range m.code[i].registers() {
			if v == result {
				born = i
			} else if v == variable {
				lastRead = max(lastRead, i)
			}
		}
	}
	if born < len(m.code) && lastRead <= born {
		result.same = variable
	} else {
		m.move(variable, result)
	}
}

// Reduce combines lanes whose numbers differ in the bits from that of high down
// to that of low. From lanes/2 to 1, it leaves the combination of all in every lane.
func (m *machine) Reduce(combine func(a, b Vec) Vec, v Vec, high, low int) Vec {
	for distance := min(high, m.lanes/2); distance >= low; distance /= 2 {
		v = combine(v, m.swap(v, distance))
	}
	return v
}

// Start returns the address of the first element of a span argument.
func (m *machine) Start(span string) Int {
	p := m.pointer(span)
	p.span = span
	return p
}

// Stride returns the distance between the rows of a span argument.
func (m *machine) Stride(span string) Int { return m.Times(m.stride(span), Imm(4)) }

// Row returns the address of a row of a span argument.
func (m *machine) Row(span string, row Int) Int {
	return m.Plus(m.Start(span), m.Times(m.Stride(span), row))
}

// At is the address of the j-th vector from base + index.
func (m *machine) At(base Int, index Index, j int) Mem { return Mem{base, index, j * m.lanes * 4} }

// at is the address p.
func at(p Int) Mem { return Mem{base: p} }

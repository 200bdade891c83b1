package main

import (
	"fmt"
	"strconv"
)

// neon is the back end for arm64. R24 is scratch, R25 points to the constants
// and R26 to the arguments. R18 and R27 to R30 belong to the platform and to Go.
type neon struct {
	*program
	factors map[*value]bool // vectors that hold their value in lane 0 only
}

func newNEON(p *program) backend { return neon{p, map[*value]bool{}} }

func (n neon) registers() map[class][]string {
	return map[class][]string{
		integer: append(numbered("R", 18), "R19", "R20", "R21", "R22", "R23"),
		vector:  numbered("V", n.vectors),
	}
}

func (n neon) function(name, body string) string {
	return fmt.Sprintf("\nTEXT ·%s(SB), NOSPLIT, $0-8\n\tMOVD p+0(FP), R26\n\tMOVD $constants<>(SB), R25\n%s\tRET\n", name, body)
}

func (n neon) file(functions string) string { return n.assemblyFile(functions) }

// asFloat prints a vector register under the name that loads and stores use.
type asFloat struct{ Vec }

func (f asFloat) String() string { return "F" + f.Vec.String()[1:] }

// word emits d = op(a, b), which Go's assembler cannot spell, as a raw instruction.
// The comment format gets the register numbers of d, a and b.
func (n neon) word(opcode uint32, comment string, d, a, b Vec) Vec {
	n.emitFunc(func() string {
		number := func(v Vec) uint32 {
			i, _ := strconv.Atoi(v.String()[1:])
			return uint32(i)
		}
		rd, rn, rm := number(d), number(a), number(b)
		return fmt.Sprintf("WORD $0x%08x // %s", opcode|rm<<16|rn<<5|rd, fmt.Sprintf(comment, rd, rn, rm))
	}, a, b, d)
	return d
}

// noOperand fills the unused register field of an instruction with one source.
var noOperand = Vec{&value{constant: true, name: "V0"}}

func (n neon) threeSame(opcode uint32, mnemonic string, a, b Vec) Vec {
	return n.word(opcode, mnemonic+" v%d.4s, v%d.4s, v%d.4s", freshVec(), n.inRegister(a), n.inRegister(b))
}

func (n neon) unary(opcode uint32, mnemonic, suffix string, a Vec) Vec {
	return n.word(opcode, mnemonic+" v%[1]d.4s, v%[2]d.4s"+suffix, freshVec(), n.inRegister(a), noOperand)
}

func (n neon) inRegister(v Vec) Vec {
	if v.constant {
		return n.copyOf(v)
	}
	return v
}

func (n neon) copyOf(v Vec) Vec {
	d := freshVec()
	n.move(d.value, v.value)
	return d
}

func (n neon) move(dst, src *value) {
	switch {
	case dst.class == integer:
		n.emitMove("MOVD %s, %s", n.immediate(Int{src}), dst)
	case src.constant:
		n.emit("FMOVQ %d(R25), %s", n.constantOffset(src.bits), asFloat{Vec{dst}})
	default:
		n.emitMove("VMOV %s.B16, %s.B16", src, dst)
	}
}

func (n neon) immediate(i Int) Int {
	if i.constant {
		i.name = fmt.Sprint("$", i.number)
	}
	return i
}

func (n neon) Arg(field string) Int { return n.newInt("MOVD (%s_%s)(R26), %s", n.kernel.args, field) }

func (n neon) param(field string) Vec {
	return n.newVec("ADD $%s_%s, R26, R24\nVLD1R (R24), [%s.S4]", n.kernel.args, field)
}

func (n neon) pointer(span string) Int { return n.Arg(span + "+span_data") }
func (n neon) stride(span string) Int  { return n.Arg(span + "+span_stride") }
func (n neon) LoadInt(from Mem) Int    { return n.newInt("MOVW (%s), %s", n.address(from)) }

func (n neon) compute(o op, a, b Int) Int {
	switch {
	case o == add:
		return n.newInt("ADD %s, %s, %s", n.immediate(b), a)
	case b.constant && b.number == 4:
		return n.newInt("LSL $2, %s, %s", a)
	case b.constant:
		b = n.newInt("MOVD %s, %s", n.immediate(b))
	}
	return n.newInt("MUL %s, %s, %s", b, a)
}

func (n neon) Multiples(stride Int, count int) []Index {
	all := []Index{{}, {stride, 1}}
	for i := 2; i < count; i++ {
		all = append(all, Index{n.compute(add, all[i-1].Int, stride), 1})
	}
	return all[:count]
}

func (n neon) align()            { n.emit("PCALIGN $16") }
func (n neon) jump(label string) { n.emit("B %s", label) }

func (n neon) jumpIf(a Int, c comparison, b Int, label string) {
	jumps := []string{less: "BLT", atLeast: "BGE", equal: "BEQ", unequal: "BNE"}
	n.emit("CMP %s, %s\n%s %s", n.immediate(b), a, jumps[c], label)
}

func (n neon) countDown(count Int, label string) { n.emit("SUBS $1, %s\nBNE %s", count, label) }

// withoutIndex folds the index into the base: an address has an index or an offset, not both.
func (n neon) withoutIndex(a Mem) Mem {
	if a.index.value != nil {
		a.base, a.index = n.compute(add, a.base, a.index.Int), Index{}
	}
	return a
}

// address computes a whole address into one register.
func (n neon) address(a Mem) Int {
	if a = n.withoutIndex(a); a.offset != 0 {
		return n.compute(add, a.base, Imm(a.offset))
	}
	return a.base
}

func (n neon) Tail(count Int) *Tail { return &Tail{count: count} }

// NEON has no masks, so tails branch on the bits of their count: 4, or else 1, 2 or 3.
const (
	neonLoadTail = `TBZ $2, %[1]s, 3(PC)
FMOVQ (%[2]s), %[3]s
B 7(PC)
FMOVS (%[2]s), %[3]s
TBZ $1, %[1]s, 5(PC)
FMOVD (%[2]s), %[3]s
TBZ $0, %[1]s, 3(PC)
ADD $8, %[2]s, R24
VLD1 (R24), %[4]s.S[2]`
	neonStoreTail = `TBZ $2, %[1]s, 3(PC)
FMOVQ %[3]s, (%[2]s)
B 7(PC)
FMOVS %[3]s, (%[2]s)
TBZ $1, %[1]s, 5(PC)
FMOVD %[3]s, (%[2]s)
TBZ $0, %[1]s, 3(PC)
ADD $8, %[2]s, R24
VST1 %[4]s.S[2], (R24)`
)

func (n neon) Load(from Mem, tail *Tail) Vec {
	v := freshVec()
	if tail != nil {
		n.emit(neonLoadTail, tail.count, n.address(from), asFloat{v}, v)
	} else {
		from = n.withoutIndex(from)
		n.emit("FMOVQ %d(%s), %s", from.offset, from.base, asFloat{v})
	}
	return v
}

func (n neon) Store(to Mem, v Vec, tail *Tail) {
	if v = n.inRegister(v); tail != nil {
		n.emit(neonStoreTail, tail.count, n.address(to), asFloat{v}, v)
	} else {
		to = n.withoutIndex(to)
		n.emit("FMOVQ %s, %d(%s)", asFloat{v}, to.offset, to.base)
	}
}

func (n neon) Broadcast(from Mem) Vec { return n.newVec("VLD1R (%s), [%s.S4]", n.address(from)) }

// Factor fills one lane, which FMLA can multiply by. A broadcast would take a slot in the FMA pipes.
func (n neon) Factor(from Mem) Vec {
	v := freshVec()
	if from.index.value != nil && from.offset == 0 {
		n.emit("FMOVS (%s)(%s), %s", from.base, from.index.Int, asFloat{v})
	} else {
		n.emit("FMOVS (%s), %s", n.address(from), asFloat{v})
	}
	n.factors[v.value] = true
	return v
}

func (n neon) StoreFirst(to Mem, v Vec)   { n.emit("FMOVS %s, (%s)", asFloat{v}, n.address(to)) }
func (n neon) StoreSums(to Mem, vs []Vec) { n.Store(to, sumIntoQuad(n, n.lanes, vs), nil) }
func (n neon) Prefetch(at Mem)            { n.emit("PRFM (%s), PLDL1KEEP", n.address(at)) }

func (n neon) LoadColumns(row func(i int) Mem, _ int) []Vec {
	rows := make([]Vec, 4)
	for i := range rows {
		rows[i] = n.Load(row(i), nil)
	}
	return transposeQuads(n, rows)
}

func (n neon) zip(a, b Vec, piece int, high bool) Vec {
	mnemonic := map[bool]string{false: "VZIP1", true: "VZIP2"}[high]
	return n.newVec("%s %[3]s.%[2]s, %[4]s.%[2]s, %[5]s.%[2]s", mnemonic, []string{1: "S4", 2: "D2"}[piece], b, a)
}

func (n neon) swap(a Vec, distance int) Vec {
	return n.newVec([]string{1: "VREV64 %s.S4, %s.S4", 2: "VEXT $8, %s.B16, %[1]s.B16, %s.B16"}[distance], a)
}

func (n neon) binary(o op, a, b Vec) Vec {
	spelled := map[op]string{and: "VAND", xor: "VEOR", addInt: "VADD", subInt: "VSUB"}
	if mnemonic, ok := spelled[o]; ok {
		shape := "S4"
		if o == and || o == xor {
			shape = "B16"
		}
		return n.newVec("%s %[3]s.%[2]s, %[4]s.%[2]s, %[5]s.%[2]s", mnemonic, shape, n.inRegister(b), n.inRegister(a))
	}
	raw := map[op]struct {
		opcode   uint32
		mnemonic string
	}{
		add: {0x4e20d400, "fadd"}, sub: {0x4ea0d400, "fsub"}, mul: {0x6e20dc00, "fmul"}, div: {0x6e20fc00, "fdiv"},
		minimum: {0x4ea0f400, "fmin"}, maximum: {0x4e20f400, "fmax"}, mulInt: {0x4ea09c00, "mul"},
	}[o]
	return n.threeSame(raw.opcode, raw.mnemonic, a, b)
}

func (n neon) MulAdd(a, b, c Vec) Vec {
	a, b = n.inRegister(a), n.inRegister(b)
	d := n.copyOf(c)
	if n.factors[b.value] {
		return n.word(0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[0]", d, a, b)
	}
	n.emit("VFMLA %s.S4, %s.S4, %s.S4", b, a, d)
	return d
}

// RoughInvSqrt refines the hardware's 8-bit estimate by a Newton step.
func (n neon) RoughInvSqrt(a Vec) Vec {
	r := n.unary(0x6ea1d800, "frsqrte", "", a)
	return n.binary(mul, r, n.threeSame(0x4ea0fc00, "frsqrts", n.binary(mul, a, r), r))
}

func (n neon) Sqrt(a Vec) Vec { return n.unary(0x6ea1f800, "fsqrt", "", a) }

func (n neon) IfLess(a, b, yes, no Vec) Vec {
	mask := n.threeSame(0x6ea0e400, "fcmgt", b, a)
	n.emit("VBSL %s.B16, %s.B16, %s.B16", n.inRegister(no), n.inRegister(yes), mask)
	return mask
}

func (n neon) Shift(s shift, a Vec, bits int) Vec {
	if s == rightSigned {
		return n.unary(0x4f000400|uint32(64-bits)<<16, "sshr", fmt.Sprint(", #", bits), a)
	}
	return n.newVec("%s $%d, %s.S4, %s.S4", []string{left: "VSHL", right: "VUSHR"}[s], bits, a)
}

func (n neon) ToFloat(a Vec) Vec { return n.unary(0x4e21d800, "scvtf", "", a) }

package main

import (
	"fmt"
	"math/bits"
	"slices"
)

// x86 is the back end for AVX2 with FMA, and for AVX-512 F and VL.
// DI points to the arguments. With AVX-512, K1 is the tail and K2 is scratch.
type x86 struct {
	*program
	avx512 bool
}

func newX86(p *program) backend { return x86{p, p.lanes == 16} }

func (x x86) either(avx2, avx512 string) string {
	if x.avx512 {
		return avx512
	}
	return avx2
}

func (x x86) registers() map[class][]string {
	return map[class][]string{
		integer: {"AX", "BX", "CX", "DX", "SI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"},
		vector:  numbered(map[int]string{4: "X", 8: "Y", 16: "Z"}[x.lanes], x.vectors),
	}
}

func (x x86) function(name, body string) string {
	return fmt.Sprintf("\nTEXT ·%s(SB), NOSPLIT, $0-8\n\tMOVQ p+0(FP), DI\n%s\tVZEROUPPER\n\tRET\n", name, body)
}

func (x x86) file(functions string) string { return x.assemblyFile(functions) }

// x86Mem prints an address.
type x86Mem struct{ Mem }

func (a x86Mem) String() string {
	if a.index.value == nil {
		return fmt.Sprintf("%d(%s)", a.offset, a.base)
	}
	return fmt.Sprintf("%d(%s)(%s*%d)", a.offset, a.base, a.index.Int, a.index.scale)
}

// lowQuad prints the XMM part of a vector register.
type lowQuad struct{ Vec }

func (q lowQuad) String() string { return "X" + q.Vec.String()[1:] }

// source spells a constant as an immediate or as a place in the table.
func (x x86) source(v *value) *value {
	if v.constant && v.class == integer {
		v.name = fmt.Sprint("$", v.number)
	} else if v.constant {
		v.name = fmt.Sprintf("constants<>+%d(SB)", x.constantOffset(v.bits))
	}
	return v
}

func (x x86) inRegister(v Vec) Vec {
	if v.constant {
		return x.newVec("VMOVUPS %s, %s", x.source(v.value))
	}
	return v
}

func (x x86) move(dst, src *value) {
	x.emitMove([]string{integer: "MOVQ", vector: "VMOVUPS"}[dst.class]+" %s, %s", x.source(src), dst)
}

func (x x86) Arg(field string) Int { return x.newInt("MOVQ %s_%s(DI), %s", x.kernel.args, field) }

func (x x86) param(field string) Vec {
	return x.newVec("VBROADCASTSS %s_%s(DI), %s", x.kernel.args, field)
}

func (x x86) pointer(span string) Int { return x.Arg(span + "+span_data") }
func (x x86) stride(span string) Int  { return x.Arg(span + "+span_stride") }
func (x x86) LoadInt(from Mem) Int    { return x.newInt("MOVLQSX %s, %s", x86Mem{from}) }

func (x x86) compute(o op, a, b Int) Int {
	switch {
	case o == add && b.constant:
		return x.newInt("LEAQ %s, %s", x86Mem{Mem{base: a, offset: b.number}})
	case o == add:
		return x.newInt("LEAQ %s, %s", x86Mem{Mem{base: a, index: Index{b, 1}}})
	case b.constant && b.number == 4:
		return x.newInt("LEAQ (%s*4), %s", a)
	case b.constant:
		return x.newInt("IMUL3Q %s, %s, %s", x.source(b.value), a)
	}
	product := freshInt()
	x.move(product.value, a.value)
	x.emit("IMULQ %s, %s", b, product)
	return product
}

// Multiples needs registers for the odd ones only, since addresses can scale by 2, 4 and 8.
func (x x86) Multiples(stride Int, n int) []Index {
	all := []Index{{}, {stride, 1}}
	for i := 2; i < n; i++ {
		if twos := bits.TrailingZeros(uint(i)); twos > 0 {
			all = append(all, Index{all[i>>twos].Int, 1 << twos})
		} else {
			all = append(all, Index{x.newInt("LEAQ %s, %s", x86Mem{Mem{base: stride, index: all[i-1]}}), 1})
		}
	}
	return all[:n]
}

func (x x86) align()            { x.emit("PCALIGN $16") }
func (x x86) jump(label string) { x.emit("JMP %s", label) }

func (x x86) jumpIf(a Int, c comparison, b Int, label string) {
	jumps := []string{less: "JLT", atLeast: "JGE", equal: "JEQ", unequal: "JNE"}
	x.emit("CMPQ %s, %s\n%s %s", a, x.source(b.value), jumps[c], label)
}

func (x x86) countDown(n Int, label string) { x.emit("DECQ %s\nJNE %s", n, label) }

// Tail has a mask register with AVX-512. With AVX2 it has the address of a
// mask, which is a window on a vector of ones followed by one of zeros.
func (x x86) Tail(count Int) *Tail {
	if x.avx512 {
		mask := x.newInt("MOVQ $0, %s")
		x.emit("BTSQ %s, %s\nDECQ %[2]s\nKMOVW %[2]s, K1", count, mask)
		return &Tail{}
	}
	if len(x.table) == 0 {
		x.table = [][]uint32{slices.Repeat([]uint32{1<<32 - 1}, x.lanes), make([]uint32, x.lanes)}
	}
	zeros := x.newInt("LEAQ constants<>+32(SB), %s")
	return &Tail{count, x.compute(add, zeros, x.compute(mul, count, Imm(-4)))}
}

func (x x86) Load(from Mem, tail *Tail) Vec {
	switch {
	case tail == nil:
		return x.newVec("VMOVUPS %s, %s", x86Mem{from})
	case x.avx512:
		return x.newVec("VMOVUPS.Z %s, K1, %s", x86Mem{from})
	}
	return x.newVec("VMASKMOVPS %s, %s, %s", x86Mem{from}, x.Load(at(tail.mask), nil))
}

func (x x86) Store(to Mem, v Vec, tail *Tail) {
	switch v = x.inRegister(v); {
	case tail == nil:
		x.emit("VMOVUPS %s, %s", v, x86Mem{to})
	case x.avx512:
		x.emit("VMOVUPS %s, K1, %s", v, x86Mem{to})
	default: // Masked stores are slow on AMD, so a full tail avoids them.
		x.emit("CMPQ %s, $%d\nJEQ 3(PC)\nVMASKMOVPS %s, %s, %s\nJMP 2(PC)\nVMOVUPS %[3]s, %[5]s",
			tail.count, x.lanes, v, x.Load(at(tail.mask), nil), x86Mem{to})
	}
}

func (x x86) Broadcast(from Mem) Vec   { return x.newVec("VBROADCASTSS %s, %s", x86Mem{from}) }
func (x x86) Factor(from Mem) Vec      { return x.Broadcast(from) }
func (x x86) StoreFirst(to Mem, v Vec) { x.emit("VMOVSS %s, %s", lowQuad{v}, x86Mem{to}) }
func (x x86) Prefetch(at Mem)          { x.emit("PREFETCHT0 %s", x86Mem{at}) }

func (x x86) StoreSums(to Mem, vs []Vec) {
	x.emit("VMOVUPS %s, %s", lowQuad{sumIntoQuad(x, x.lanes, vs)}, x86Mem{to})
}

// LoadColumns first gathers quads from every fourth row, straight from memory or from whole vectors.
func (x x86) LoadColumns(row func(i int) Mem, count int) (columns []Vec) {
	groups := make([][]Vec, count/4)
	for i := range 4 {
		var gathered []Vec
		if count > 4 {
			for r := i; r < x.lanes; r += 4 {
				gathered = append(gathered, x.Load(row(r), nil))
			}
			gathered = x.exchangeQuads(gathered)
		} else {
			gathered = []Vec{freshVec()}
			x.emit("VMOVUPS %s, %s", x86Mem{row(i)}, lowQuad{gathered[0]})
			for quad := 1; quad < x.lanes/4; quad++ {
				x.emit("%s $%d, %s, %s, %[4]s", x.either("VINSERTF128", "VINSERTF32X4"), quad, x86Mem{row(i + 4*quad)}, gathered[0])
			}
		}
		for g, v := range gathered {
			groups[g] = append(groups[g], v)
		}
	}
	for _, group := range groups {
		columns = append(columns, transposeQuads(x, group)...)
	}
	return columns
}

// exchangeQuads transposes a square of quads, by separating the even from the odd ones until it is done.
func (x x86) exchangeQuads(vs []Vec) []Vec {
	for range len(vs) / 2 {
		next := make([]Vec, len(vs))
		for i := range len(vs) / 2 {
			next[i] = x.newVec("%s, %s, %s, %s", x.either("VPERM2F128 $0x20", "VSHUFF32X4 $0x88"), vs[2*i+1], vs[2*i])
			next[i+len(vs)/2] = x.newVec("%s, %s, %s, %s", x.either("VPERM2F128 $0x31", "VSHUFF32X4 $0xdd"), vs[2*i+1], vs[2*i])
		}
		vs = next
	}
	return vs
}

func (x x86) zip(a, b Vec, piece int, high bool) Vec {
	half := map[bool]string{false: "L", true: "H"}[high]
	return x.newVec("VUNPCK%s%s %s, %s, %s", half, []string{1: "PS", 2: "PD"}[piece], b, a)
}

func (x x86) swap(a Vec, distance int) Vec {
	return x.newVec(map[int]string{
		1: "VPERMILPS $0xb1, %s, %s",
		2: "VPERMILPS $0x4e, %s, %s",
		4: x.either("VPERM2F128 $1", "VSHUFF32X4 $0xb1") + ", %s, %[1]s, %s",
		8: "VSHUFF32X4 $0x4e, %s, %[1]s, %s",
	}[distance], a)
}

func (x x86) binary(o op, a, b Vec) Vec {
	mnemonics := []string{
		add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", minimum: "VMINPS", maximum: "VMAXPS",
		and: x.either("VPAND", "VPANDD"), xor: x.either("VPXOR", "VPXORD"),
		addInt: "VPADDD", subInt: "VPSUBD", mulInt: "VPMULLD",
	}
	return x.newVec("%s %s, %s, %s", mnemonics[o], x.source(b.value), x.inRegister(a))
}

// MulAdd overwrites one of its three operands, so it picks the form that
// spares those still needed. One operand may come from memory.
func (x x86) MulAdd(a, b, c Vec) Vec {
	if a = x.inRegister(a); b.constant && c.constant {
		c = x.inRegister(c)
	}
	x.source(b.value)
	x.source(c.value)
	d := freshVec()
	x.emitFunc(func() string {
		switch slices.Index([]string{c.String(), a.String(), b.String()}, d.String()) {
		case 0:
			return fmt.Sprintf("VFMADD231PS %s, %s, %s", b, a, d)
		case 1:
			if b.constant {
				return fmt.Sprintf("VFMADD132PS %s, %s, %s", b, c, d)
			}
			return fmt.Sprintf("VFMADD213PS %s, %s, %s", c, b, d)
		case 2:
			return fmt.Sprintf("VFMADD213PS %s, %s, %s", c, a, d)
		}
		return fmt.Sprintf("VMOVUPS %s, %s\nVFMADD231PS %s, %s, %[2]s", c, d, b, a)
	}, c, a, b, d)
	return d
}

func (x x86) RoughInvSqrt(a Vec) Vec {
	return x.newVec("%s %s, %s", x.either("VRSQRTPS", "VRSQRT14PS"), a)
}

func (x x86) Sqrt(a Vec) Vec { return x.newVec("VSQRTPS %s, %s", a) }

func (x x86) IfLess(a, b, yes, no Vec) Vec {
	a, no = x.inRegister(a), x.inRegister(no)
	if x.avx512 {
		return x.newVec("VCMPPS $0x11, %s, %s, K2\nVBLENDMPS %s, %s, K2, %s", x.source(b.value), a, x.source(yes.value), no)
	}
	mask := x.newVec("VCMPPS $0x11, %s, %s, %s", x.source(b.value), a)
	return x.newVec("VBLENDVPS %s, %s, %s, %s", mask, x.source(yes.value), no)
}

func (x x86) Shift(s shift, a Vec, n int) Vec {
	return x.newVec("%s $%d, %s, %s", []string{left: "VPSLLD", right: "VPSRLD", rightSigned: "VPSRAD"}[s], n, a)
}

func (x x86) ToFloat(a Vec) Vec { return x.newVec("VCVTDQ2PS %s, %s", x.source(a.value)) }

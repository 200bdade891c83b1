package main

import (
	"fmt"
	"slices"
	"strings"
)

// A class is a kind of register.
type class int

const (
	integer class = iota
	vector
)

// A value is a virtual register or a constant.
type value struct {
	class    class
	name     string   // of the real register, once assigned; or the constant's spelling
	constant bool     // needs no register
	number   int      // an integer constant
	bits     []uint32 // a vector constant, lane by lane
	span     string   // for an address: the argument that it points into
	same     *value   // set if this is another name for that value
	heirOf   *value   // set if this takes over that value's register
}

func (v *value) root() *value {
	for v.same != nil {
		v = v.same
	}
	return v
}

func (v *value) String() string { return v.root().name }

func (v *value) values() []*value { return []*value{v} }

// An operand is anything that an instruction mentions and that holds registers.
type operand interface{ values() []*value }

// An instruction is printed only after its registers have been assigned.
// Those that mention one value twice must read before they write.
type instruction struct {
	operands []any
	text     func() string
	label    string // set if the instruction is a label
	target   string // set if it jumps back
	// invariant names what the instruction loads, if that is the same throughout the kernel.
	invariant string
}

// registers lists the virtual registers that the instruction mentions.
func (in instruction) registers() (all []*value) {
	for _, o := range in.operands {
		if o, ok := o.(operand); ok {
			for _, v := range o.values() {
				if v != nil && !v.constant {
					all = append(all, v.root())
				}
			}
		}
	}
	return all
}

// A program collects the instructions of one kernel at a time.
type program struct {
	set
	kernel kernel
	code   []instruction
	labels int
	woven  bool       // the kernel uses Interleave, which wants every register
	table  [][]uint32 // the constants of all kernels so far
}

func (p *program) begin(k kernel) { p.kernel, p.code, p.labels, p.woven = k, nil, 0, false }

// emit appends an instruction in the manner of Printf.
func (p *program) emit(format string, operands ...any) {
	p.emitFunc(func() string { return fmt.Sprintf(format, operands...) }, operands...)
}

// emitFunc appends an instruction whose form depends on the registers that it gets.
func (p *program) emitFunc(text func() string, operands ...any) {
	p.code = append(p.code, instruction{operands: operands, text: text})
}

// emitMove appends a copy that vanishes if both values get the same register.
func (p *program) emitMove(format string, src, dst fmt.Stringer) {
	p.emitFunc(func() string {
		if src.String() == dst.String() {
			return ""
		}
		return fmt.Sprintf(format, src, dst)
	}, src, dst)
}

// newVec emits an instruction whose last operand is a new vector, and returns that vector.
func (p *program) newVec(format string, operands ...any) Vec {
	v := freshVec()
	p.emit(format, append(operands, v)...)
	return v
}

// newInt is newVec for integers.
func (p *program) newInt(format string, operands ...any) Int {
	n := freshInt()
	p.emit(format, append(operands, n)...)
	return n
}

// constantOffset returns the place of a constant in the set's table, in bytes.
func (p *program) constantOffset(bits []uint32) int {
	i := slices.IndexFunc(p.table, func(c []uint32) bool { return slices.Equal(c, bits) })
	if i < 0 {
		i, p.table = len(p.table), append(p.table, bits)
	}
	return i * p.lanes * 4
}

// assemblyFile wraps assembly functions and adds the table of their constants.
func (p *program) assemblyFile(functions string) string {
	var out strings.Builder
	out.WriteString("//go:build !purego\n\n#include \"textflag.h\"\n#include \"go_asm.h\"\n" + functions + "\n")
	words := slices.Concat(p.table...)
	for i := 0; i < len(words); i += 2 {
		fmt.Fprintf(&out, "DATA constants<>+%d(SB)/8, $0x%08x%08x\n", 4*i, words[i+1], words[i])
	}
	fmt.Fprintf(&out, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*len(words))
	return out.String()
}

// lastUses finds the last instruction that needs each value. A value that a
// loop uses but does not create lives until that loop's end.
func lastUses(code []instruction) map[*value]int {
	first, last, labels := map[*value]int{}, map[*value]int{}, map[string]int{}
	for i, in := range code {
		for _, v := range in.registers() {
			if _, seen := first[v]; !seen {
				first[v] = i
			}
			last[v] = i
		}
		if in.label != "" {
			labels[in.label] = i
		}
		if top, backward := labels[in.target]; backward {
			for v := range last {
				if first[v] < top && last[v] > top {
					last[v] = i
				}
			}
		}
	}
	return last
}

// print assigns registers in one scan, and returns the kernel's lines. A new
// value prefers the register of the earliest operand that dies with its birth.
func (p *program) print(registers map[class][]string) string {
	var out strings.Builder
	last, taken := lastUses(p.code), map[string]*value{}
	for i, in := range p.code {
		var released []string
		for _, v := range in.registers() {
			if v.name != "" && last[v] == i {
				delete(taken, v.name)
				released = append(released, v.name)
			}
		}
		for _, v := range in.registers() {
			if v.name != "" {
				continue
			}
			choices := slices.Concat(released, registers[v.class])
			if v.heirOf != nil {
				choices = []string{v.heirOf.String()}
			}
			free := slices.IndexFunc(choices, func(r string) bool {
				return taken[r] == nil && slices.Contains(registers[v.class], r)
			})
			if free < 0 {
				panic(fmt.Sprintf("%s%s is out of registers after:\n%s", p.kernel.name, p.name, &out))
			}
			v.name = choices[free]
			taken[v.name] = v
		}
		for r, v := range taken {
			if last[v] <= i {
				delete(taken, r)
			}
		}
		if text := in.text(); in.label != "" {
			out.WriteString("\n" + text + "\n")
		} else if text != "" {
			out.WriteString("\t" + strings.ReplaceAll(text, "\n", "\n\t") + "\n")
		}
	}
	return out.String()
}

// numbered returns the register names prefix0, prefix1, and so on.
func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

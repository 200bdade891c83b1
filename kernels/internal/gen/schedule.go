package main

import (
	"fmt"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// A constant is an operand in memory unless there is a register to spare for
// it. That matters on x86, where exp has more constants than the processor can
// load in the time of its arithmetic. NEON overwrites the addend of an FMA, so
// it is better off loading constants afresh, and Go's compiler decides for itself.
type constantPolicy struct {
	held map[string]Vec // loaded once, at the start of the kernel
	seen [][]uint32     // all that the kernel has asked for
	load bool           // load each into a register where it is asked for
}

func (m *machine) constant(bits []uint32) Vec {
	name, v := fmt.Sprint(bits), Vec{&value{class: vector, constant: true, bits: bits}}
	if held, ok := m.constants.held[name]; ok {
		return held
	}
	if m.arch != "amd64" {
		return v
	}
	if !slices.ContainsFunc(m.constants.seen, func(c []uint32) bool { return slices.Equal(c, bits) }) {
		m.constants.seen = append(m.constants.seen, bits)
	}
	if m.constants.load {
		v = m.Var(v)
		m.code[len(m.code)-1].invariant = name
	}
	return v
}

// translate turns a description into instructions. A first attempt shows how
// many registers are left, and a second holds constants in those.
func (m *machine) translate(k kernel) {
	m.begin(k)
	m.constants = constantPolicy{}
	k.describe(m)
	spare, seen := max(m.vectors-pressure(m.code, nil), 0), m.constants.seen
	if m.woven {
		return
	}

	m.begin(k)
	held := map[string]Vec{}
	for _, bits := range seen[:min(spare, len(seen))] {
		held[fmt.Sprint(bits)] = m.Var(m.constant(bits))
	}
	m.constants.held = held
	k.describe(m)
}

// Interleave runs body on each vector, and uses the vectors up. It weaves as
// many runs together as the registers allow, which overlaps their latencies and
// lets them share constants. The runs must be independent and free of control
// flow, and no other vector may be live.
func (m *machine) Interleave(vs []Vec, body func(i int, v Vec)) {
	const widest = 8
	m.woven = true
	for done := 0; done < len(vs); {
		left := len(vs) - done
		for size := arith.CeilDiv(left, arith.CeilDiv(left, widest)); ; size-- {
			group := vs[done:][:size]
			code := m.weave(group, func(i int, v Vec) { body(done+i, v) })
			if size == 1 || pressure(code, group)+left-size <= m.vectors {
				m.code, done = append(m.code, code...), done+size
				break
			}
		}
	}
}

// weave returns the runs of body on each vector, taking one instruction of each in turn.
func (m *machine) weave(vs []Vec, body func(i int, v Vec)) (woven []instruction) {
	defer func(before []instruction) { m.code, m.constants.load = before, false }(m.code)
	m.constants.load = len(vs) > 1
	runs := make([][]instruction, len(vs))
	for i, v := range vs {
		m.code = nil
		body(i, v)
		runs[i] = m.code
	}
	// Each round takes from every run its next instruction and the invariants that precede it.
	for slices.ContainsFunc(runs, func(run []instruction) bool { return len(run) > 0 }) {
		loaded := map[string]*value{}
		for i := range runs {
			for len(runs[i]) > 0 {
				in := runs[i][0]
				runs[i] = runs[i][1:]
				if in.invariant == "" {
					woven = append(woven, in)
					break
				}
				if v := in.registers()[0]; loaded[in.invariant] != nil {
					v.same = loaded[in.invariant]
				} else {
					loaded[in.invariant], woven = v, append(woven, in)
				}
			}
		}
	}
	return woven
}

// pressure is the most vectors that some code holds at once, given those that it starts with.
func pressure(code []instruction, inputs []Vec) int {
	last, live, most := lastUses(code), map[*value]bool{}, len(inputs)
	for _, v := range inputs {
		live[v.value] = true
	}
	for i, in := range code {
		for _, v := range in.registers() {
			if v.class == vector {
				live[v] = true
			}
		}
		for v := range live {
			if last[v] <= i {
				delete(live, v)
			}
		}
		most = max(most, len(live))
	}
	return most
}

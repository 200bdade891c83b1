package main

import "fmt"

// A comparison relates two signed integers.
type comparison int

const (
	less comparison = iota
	atLeast
	equal
	unequal
)

func (c comparison) negated() comparison { return c ^ 1 }

func (m *machine) newLabel() string {
	m.labels++
	return fmt.Sprint("l", m.labels)
}

func (m *machine) place(label string) {
	m.emit("%s:", label)
	m.code[len(m.code)-1].label = label
}

// closesLoop marks the latest instruction as the jump back to top.
func (m *machine) closesLoop(top string) { m.code[len(m.code)-1].target = top }

// If runs body if the comparison holds.
func (m *machine) If(a Int, c comparison, b Int, body func()) {
	end := m.newLabel()
	m.jumpIf(a, c.negated(), b, end)
	body()
	m.place(end)
}

// Repeat runs body count times, which may be none. It uses up count.
func (m *machine) Repeat(count Int, body func()) {
	m.If(count, atLeast, Imm(1), func() {
		top := m.newLabel()
		m.align()
		m.place(top)
		body()
		m.countDown(count, top)
		m.closesLoop(top)
	})
}

// Chunks runs body and advances i by size for as long as that keeps i within the argument limit.
func (m *machine) Chunks(i Int, size int, limit string, body func()) {
	top := m.newLabel()
	m.place(top)
	m.If(m.Arg(limit), atLeast, m.Plus(i, Imm(size)), func() {
		body()
		m.Advance(i, Imm(size))
		m.jump(top)
		m.closesLoop(top)
	})
}

// Switch runs body(i) for the i below cases that equals the argument field.
// Each case gets the vectors as its own, free to use up.
func (m *machine) Switch(field string, cases int, vs []Vec, body func(i int, vs []Vec)) {
	end := m.newLabel()
	for _, v := range vs {
		m.emitFunc(func() string { return "" }, v) // keeps v alive up to here
	}
	for i := range cases {
		m.If(m.Arg(field), equal, Imm(i), func() {
			own := make([]Vec, len(vs))
			for j, v := range vs {
				own[j] = freshVec()
				own[j].heirOf = v.value
				m.emitFunc(func() string { return "" }, own[j])
			}
			body(i, own)
			m.jump(end)
		})
	}
	m.place(end)
}

// Interleave runs body on each vector, and uses the vectors up. It weaves as
// many runs together as the registers allow, to overlap their latencies.
// The runs must be independent and free of control flow, and no other vector may be live.
func (m *machine) Interleave(vs []Vec, body func(i int, v Vec)) {
	const widest = 6 // enough to fill the pipelines
	woven := m.code
	runs := make([][]instruction, len(vs))
	for i, v := range vs {
		m.code = nil
		body(i, v)
		runs[i] = m.code
	}
	for done := 0; done < len(runs); {
		spare := m.vectors - (len(runs) - done)
		end, longest := done, 0
		for ; end < len(runs) && end-done < widest; end++ {
			if spare -= pressure(runs[end], vs[end]) - 1; spare < 0 && end > done {
				break
			}
			longest = max(longest, len(runs[end]))
		}
		for step := range longest {
			for _, run := range runs[done:end] {
				if step < len(run) {
					woven = append(woven, run[step])
				}
			}
		}
		done = end
	}
	m.code = woven
}

// pressure is the most vectors that straight-line code on input holds at once.
func pressure(code []instruction, input Vec) int {
	last, live, most := lastUses(code), map[*value]bool{input.value: true}, 1
	for i, in := range code {
		for _, v := range in.registers() {
			if v.class == vector {
				live[v] = true
			}
			if last[v] == i {
				delete(live, v)
			}
		}
		most = max(most, len(live))
	}
	return most
}

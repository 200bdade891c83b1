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

// Switch runs body(i) for the i from first to before end that equals the argument field.
// Each case gets the vectors as its own, free to use up.
func (m *machine) Switch(field string, first, end int, vs []Vec, body func(i int, vs []Vec)) {
	done := m.newLabel()
	for _, v := range vs {
		m.emitFunc(func() string { return "" }, v) // keeps v alive up to here
	}
	for i := first; i < end; i++ {
		m.If(m.Arg(field), equal, Imm(i), func() {
			own := make([]Vec, len(vs))
			for j, v := range vs {
				own[j] = freshVec()
				own[j].heirOf = v.value
				m.emitFunc(func() string { return "" }, own[j])
			}
			body(i, own)
			m.jump(done)
		})
	}
	m.place(done)
}

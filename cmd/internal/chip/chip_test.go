package chip

import (
	"bytes"
	"slices"
	"testing"
)

// spender has a table of 600 bytes and a buffer of 200, and goes round a loop 100 times.
var spender = Job{
	Source: `static const unsigned char table[600] = {5, 6, 7};
void answer(const void *row, void *out) {
	const unsigned char *in = (const unsigned char *)row;
	volatile unsigned char buffer[200];
	for (int i = 0; i < 100; i++) buffer[i] = table[in[0]];
	((unsigned char *)out)[0] = buffer[99];
	((unsigned char *)out)[1] = in[2];
}
`,
	Rows:       [][]byte{{2, 0, 10}, {0, 0, 255}},
	AnswerSize: 2,
}

func TestChipsRunAndMeasure(t *testing.T) {
	Need(t)
	for _, c := range All {
		answers, err := c.Run(spender)
		if want := [][]byte{{7, 10}, {5, 255}}; err != nil || !slices.EqualFunc(answers, want, bytes.Equal) {
			t.Errorf("%s answers %v, %v; want %v", c.Name, answers, err, want)
		}
		cost, err := c.Measure(spender)
		least, most := Cost{600, 0, 200, 300}, Cost{720, 0, 230, 700}
		if c == ATmega328P { // which copies constants to RAM
			least.RAM, most.RAM, least.Instructions = 600, 602, 0
		}
		if err != nil || !atMost(least, cost) || !atMost(cost, most) {
			t.Errorf("%s costs %v, %v; want from %v to %v", c.Name, cost, err, least, most)
		}
	}
}

func atMost(a, b Cost) bool {
	return a.Flash <= b.Flash && a.RAM <= b.RAM && a.Stack <= b.Stack && a.Instructions <= b.Instructions
}

func TestChipsReportWarningsOfBothLanguages(t *testing.T) {
	Need(t)
	for _, c := range All {
		if err := c.Check(spender.Source); err != nil {
			t.Error(err)
		}
		for _, source := range []string{"void f(int unused) {}", "int class;", "bool b;"} {
			if c.Check(source) == nil {
				t.Errorf("%s accepts %q", c.Name, source)
			}
		}
	}
}

package export

import (
	"strconv"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
	"github.com/pith/pith/series"
)

// CInt returns one C99 header that computes a model's integer form, and all of whose identifiers start with the name.
func CInt(m *pith.Model, name string) ([]byte, error) {
	whole, err := m.Integer()
	if err != nil {
		return nil, err
	}
	return renderInt(program.New(m.Encoding(), nil), whole.Form(), m.Sensor(), m.Classes(), name)
}

func renderInt(p *program.Program, m *integer.Model, s *series.Sensor, classes []string, name string) ([]byte, error) {
	l := newIntListing(p, m.Encoding, m.Tables(), m.Cost(), name)
	l.addStream(s, answerOf(classes))
	l.addFunction("sigmoid", m.Sigmoid)
	l.addFunction("halving", m.Halving)
	l.Divides = m.Classes > 0 || m.Activates("softmax")
	return render("int.tmpl", intLiterals, name, struct {
		*intListing
		Model   *integer.Model
		Classes []string
	}{l, m, classes})
}

// An intListing is what the templates of the integer exports print, up to the inputs.
type intListing struct {
	*program.Program
	constants
	Units     []integer.Unit
	Encoding  *integer.Encoding
	Cost      integer.Cost
	Functions []function
	Stream    *stream // nil for a table
	Divides   bool    // what follows the inputs calls ratio
	Alarmed   bool    // an unknown category differs from a missing one
}

// A function is tabulated in the table of that name.
type function struct {
	Table string
	integer.Function
}

func newIntListing(p *program.Program, e *integer.Encoding, tables []integer.Table, cost integer.Cost, name string) *intListing {
	l := &intListing{Program: p, constants: newConstants(name, tables), Units: e.Units, Encoding: e, Cost: cost}
	l.addFunction("asinh", e.Asinh)
	return l
}

func (l *intListing) addFunction(table string, f integer.Function) {
	if l.Table[table].Rows > 0 {
		l.Functions = append(l.Functions, function{table, f})
	}
}

func (l *intListing) addStream(s *series.Sensor, a answer) {
	if l.Stream = newStream(s, l.Name, a, true); s != nil {
		l.Cost = l.Stream.Before(l.Cost)
	}
}

// FirstScale returns where the inputs that come from scales begin.
func (l *intListing) FirstScale() int { return l.FirstFlag() - l.Table["scales"].Rows }

// FirstFlag returns where the inputs that come from categories begin.
func (l *intListing) FirstFlag() int { return l.Encoding.Width - l.Table["flags"].Rows }

// FirstCategories initializes an array of where each column's categories begin among all, and of where they end.
func (l *intListing) FirstCategories() string {
	first := []int{0}
	for i, f := range l.Texts {
		first = append(first, first[i]+len(f.Categories))
	}
	return strings.ReplaceAll(initializer(first, strconv.Itoa), "\n", "\n\t")
}

func intLiteral(n int64) string { return strconv.FormatInt(n, 10) }

// units says in words what an integer stands for.
func units(u integer.Unit) string {
	text := "in units of " + plainly(u.Step)
	if u.Step == 1 {
		text = "as a whole number"
	}
	if u.Origin != 0 {
		text += ", counted from " + plainly(u.Origin)
	}
	return text
}

// plainly spells a number without an exponent, unless that would be long.
func plainly(x float64) string {
	const longest = 16
	if text := strconv.FormatFloat(x, 'f', -1, 64); len(text) <= longest {
		return text
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// parity returns that of a sum, which tells apart the two vectors that layers write in turn.
func parity(terms ...int) (odd int) {
	for _, n := range terms {
		odd = (odd + n) % 2
	}
	return odd
}

func hasNUL(text string) bool { return strings.Contains(text, "\x00") }

package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
)

// CInt returns one C99 header that computes a model's integer form, and all of whose identifiers start with the name.
func CInt(m *pith.Model, name string) ([]byte, error) {
	whole, err := m.Integer()
	if err != nil {
		return nil, err
	}
	return renderInt(program.New(m.Encoding(), nil), whole.Form(), m.Classes(), name)
}

func renderInt(p *program.Program, m *integer.Model, classes []string, name string) ([]byte, error) {
	l := newIntListing(p, m.Encoding, m.Tables(), m.Cost(), name)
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
	Name      string
	Units     []integer.Unit
	Encoding  *integer.Encoding
	Cost      integer.Cost
	Table     map[string]integer.Table
	Functions []function
	Divides   bool // what follows the inputs calls ratio
	Alarmed   bool // an unknown category differs from a missing one
}

// A function is tabulated in the table of that name.
type function struct {
	Table string
	integer.Function
}

func newIntListing(p *program.Program, e *integer.Encoding, tables []integer.Table, cost integer.Cost, name string) *intListing {
	l := &intListing{Program: p, Name: name, Units: e.Units, Encoding: e, Cost: cost, Table: map[string]integer.Table{}}
	for _, t := range tables {
		l.Table[t.Name] = t
	}
	l.addFunction("asinh", e.Asinh)
	return l
}

func (l *intListing) addFunction(table string, f integer.Function) {
	if l.Table[table].Rows > 0 {
		l.Functions = append(l.Functions, function{table, f})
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

// Type returns that of the elements of a plain table.
func (l *intListing) Type(table string) string { return fieldType(l.Table[table].Fields[0]) }

func fieldType(f integer.Field) string {
	if f.Signed {
		return fmt.Sprintf("int%d_t", 8*f.Size)
	}
	return fmt.Sprintf("uint%d_t", 8*f.Size)
}

// Declare returns the definition of a table, if it has rows.
func (l *intListing) Declare(table string) string {
	t := l.Table[table]
	if t.Rows == 0 {
		return ""
	}
	element, values := l.Type(table), initializer(t.Fields[0].Values, intLiteral)
	if t.Fields[0].Name != "" {
		element, values = structOf(l.Name, t), rowsOfStructs(t)
	}
	return fmt.Sprintf("\nstatic const %s %s_%s[%d] %s_FLASH = {%s\n};\n", element, l.Name, t.Name, t.Rows, strings.ToUpper(l.Name), values)
}

func structOf(prefix string, t integer.Table) string {
	var out strings.Builder
	for _, f := range t.Fields {
		if fmt.Fprintf(&out, "\t%s %s", fieldType(f), f.Name); f.Length > 0 {
			fmt.Fprintf(&out, "[%d]", f.Length)
		}
		out.WriteString(";\n")
	}
	return fmt.Sprintf("struct %s_%s_row {\n%s}", prefix, t.Name, &out)
}

func rowsOfStructs(t integer.Table) string {
	var out strings.Builder
	for row := range t.Rows {
		var members []string
		for _, f := range t.Fields {
			if f.Length == 0 {
				members = append(members, intLiteral(f.Values[row]))
				continue
			}
			var elements []string
			for _, v := range f.Values[row*f.Length:][:f.Length] {
				elements = append(elements, intLiteral(v))
			}
			members = append(members, "{"+strings.Join(elements, ", ")+"}")
		}
		out.WriteString("\n\t{" + strings.Join(members, ", ") + "},")
	}
	return out.String()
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

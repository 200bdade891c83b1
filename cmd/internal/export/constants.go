package export

import (
	"fmt"
	"strings"

	"github.com/pith/pith/internal/integer"
)

// constants are tables of integers for C, whose identifiers start with the name.
type constants struct {
	Name  string
	Table map[string]integer.Table
}

func newConstants(name string, tables []integer.Table) constants {
	c := constants{name, map[string]integer.Table{}}
	for _, t := range tables {
		c.Table[t.Name] = t
	}
	return c
}

// Type returns that of the elements of a plain table.
func (c constants) Type(table string) string { return fieldType(c.Table[table].Fields[0]) }

func fieldType(f integer.Field) string {
	if f.Signed {
		return fmt.Sprintf("int%d_t", 8*f.Size)
	}
	return fmt.Sprintf("uint%d_t", 8*f.Size)
}

// Declare returns the definition of a table, if it has rows.
func (c constants) Declare(table string) string {
	t := c.Table[table]
	if t.Rows == 0 {
		return ""
	}
	element, values := c.Type(table), initializer(t.Fields[0].Values, intLiteral)
	if t.Fields[0].Name != "" {
		element, values = structOf(c.Name, t), rowsOfStructs(t)
	}
	return fmt.Sprintf("\nstatic const %s %s_%s[%d] %s_FLASH = {%s\n};\n", element, c.Name, t.Name, t.Rows, strings.ToUpper(c.Name), values)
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

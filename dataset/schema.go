package dataset

import (
	"errors"
	"fmt"
	"slices"
)

// A Field describes one input of a model.
type Field struct {
	Name       string   `json:"name"`
	Categories []string `json:"categories,omitempty"` // nil for a numeric input
}

// A Layout records how a training file was written. Without one, a file with
// no header must hold just the fields, in order, and then perhaps the label.
type Layout struct {
	Columns   []string `json:"columns,omitempty"`   // every column, used or not
	Dates     []string `json:"dates,omitempty"`     // the columns that hold dates
	Header    bool     `json:"header,omitempty"`    // whether the file named its columns
	Separator string   `json:"separator,omitempty"` // between cells
	Decimal   string   `json:"decimal,omitempty"`   // "point" or "comma", if known
}

// A Schema is what a model stores in order to read later files.
type Schema struct {
	Fields []Field `json:"fields"`
	Label  string  `json:"label,omitempty"`
	Layout Layout  `json:"layout"`
}

// Schema describes the table's columns. It shares nothing with the table.
func (t *Table) Schema() Schema {
	fields := make([]Field, len(t.Columns))
	for j, c := range t.Columns {
		fields[j] = Field{c.Name, c.Categories}
	}
	return Schema{fields, t.Label, t.Layout}.Clone()
}

// Clone returns a schema that shares nothing with s.
func (s Schema) Clone() Schema {
	s.Fields, s.Layout.Columns, s.Layout.Dates = slices.Clone(s.Fields), slices.Clone(s.Layout.Columns), slices.Clone(s.Layout.Dates)
	for i := range s.Fields {
		s.Fields[i].Categories = slices.Clone(s.Fields[i].Categories)
	}
	return s
}

// Validate checks that a schema from an untrusted source is consistent and
// within the limits.
func (s Schema) Validate() error {
	if len(s.Fields) == 0 {
		return errors.New("the schema has no input columns")
	}
	if max(len(s.Fields), len(s.Layout.Columns), len(s.Layout.Dates)) > MaxColumns {
		return fmt.Errorf("the schema has more than %d columns", MaxColumns)
	}
	if _, ok := decimalMarks[s.Layout.Decimal]; !ok {
		return fmt.Errorf("the schema has the unknown decimal mark %s", quote(s.Layout.Decimal))
	}
	for _, f := range s.Fields {
		if err := f.validate(); err != nil {
			return err
		}
	}
	used, all := s.usedColumns(), s.allColumns()
	for _, names := range [][]string{used, all} {
		if i, _, found := duplicate(names); found {
			return fmt.Errorf("the schema has two columns named %s", quote(names[i]))
		}
	}
	known := setOf(all)
	for _, name := range used {
		if !known[name] {
			return fmt.Errorf("the schema's layout lacks the column %s", quote(name))
		}
	}
	return nil
}

func (f Field) validate() error {
	if f.Name == "" {
		return errors.New("the schema has a column with no name")
	}
	if n := len(f.Categories); f.Categories != nil && (n == 0 || n > MaxCategories) {
		return fmt.Errorf("column %s must have 1 to %d categories, not %d", quote(f.Name), MaxCategories, n)
	}
	if i, _, found := duplicate(f.Categories); found {
		return fmt.Errorf("column %s has the category %s twice", quote(f.Name), quote(f.Categories[i]))
	}
	return nil
}

// usedColumns returns the names of the fields and then of the label, if any.
func (s Schema) usedColumns() []string {
	names := make([]string, len(s.Fields), len(s.Fields)+1)
	for j, f := range s.Fields {
		names[j] = f.Name
	}
	if s.Label != "" {
		names = append(names, s.Label)
	}
	return names
}

// allColumns returns the names of the training file's columns, in order.
func (s Schema) allColumns() []string {
	if len(s.Layout.Columns) == 0 {
		return s.usedColumns()
	}
	return s.Layout.Columns
}

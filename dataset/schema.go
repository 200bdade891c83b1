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

	// Unused says that the model reads nothing from the field. It keeps its place
	// in a row, but a file with a header may lack it, and a [Scanner] gives NaN.
	Unused bool `json:"unused,omitempty"`

	Extent
}

// A Layout records how a training file was written. Without one, a file with
// no header must hold just the fields, in order, and then perhaps the label.
type Layout struct {
	Columns   []string `json:"columns,omitempty"`   // every column, used or not
	Dates     []string `json:"dates,omitempty"`     // the columns that hold dates
	Header    bool     `json:"header,omitempty"`    // whether the file named its columns
	Separator string   `json:"separator,omitempty"` // between cells
	Decimal   string   `json:"decimal,omitempty"`   // "point" or "comma", if known

	Times      []string `json:"times,omitempty"`       // the columns that hold times of day
	DayFirst   []string `json:"day_first,omitempty"`   // the columns of Dates that were like 31/01/2024
	MonthFirst []string `json:"month_first,omitempty"` // and those like 01/31/2024
	Stamps     []string `json:"stamps,omitempty"`      // the columns of plain numbers that tell when a row happened
	NotMissing []string `json:"not_missing,omitempty"` // the classes that are among the [MissingWords]

	// Verbatim says that numbers among categories kept their spelling. In older
	// files $1,000 became the category 1000, which a [Scanner] then allows for.
	Verbatim bool `json:"verbatim,omitempty"`
}

// lists returns the layout's slices.
func (l *Layout) lists() []*[]string {
	return []*[]string{&l.Columns, &l.Dates, &l.Times, &l.DayFirst, &l.MonthFirst, &l.Stamps, &l.NotMissing}
}

// record notes how a numeric column was written.
func (l *Layout) record(column string, n notation) {
	switch n.kind {
	case timeKind:
		l.Times = append(l.Times, column)
	case dateKind:
		l.Dates = append(l.Dates, column)
		switch n.order {
		case dayFirst:
			l.DayFirst = append(l.DayFirst, column)
		case monthFirst:
			l.MonthFirst = append(l.MonthFirst, column)
		}
	}
}

// notations returns what was recorded of each column of dates or times.
func (l *Layout) notations() map[string]notation {
	notations := map[string]notation{}
	set := func(columns []string, n notation) {
		for _, column := range columns {
			notations[column] = n
		}
	}
	set(l.Times, notation{kind: timeKind})
	set(l.Dates, notation{kind: dateKind})
	set(l.DayFirst, notation{kind: dateKind, order: dayFirst})
	set(l.MonthFirst, notation{kind: dateKind, order: monthFirst})
	return notations
}

// A Schema is what a model stores in order to read later files.
type Schema struct {
	Fields  []Field `json:"fields"`
	Label   string  `json:"label,omitempty"`
	Numeric bool    `json:"numeric_label,omitempty"` // the label is a number, not a class
	Layout  Layout  `json:"layout"`
}

// Schema describes the table's columns. It shares nothing with the table.
func (t *Table) Schema() Schema { return t.sharedSchema().Clone() }

// sharedSchema is like Schema, but copies no categories.
func (t *Table) sharedSchema() Schema {
	fields := make([]Field, len(t.Columns))
	for j, c := range t.Columns {
		fields[j] = Field{Name: c.Name, Categories: c.Categories}
	}
	s := Schema{Fields: fields, Label: t.Label, Numeric: t.Targets != nil, Layout: t.Layout}
	s.Layout.NotMissing = nil
	for _, class := range t.Classes {
		if IsMissing(class) {
			s.Layout.NotMissing = append(s.Layout.NotMissing, class)
		}
	}
	return s
}

// Clone returns a schema that shares nothing with s.
func (s Schema) Clone() Schema {
	for _, list := range s.Layout.lists() {
		*list = slices.Clone(*list)
	}
	s.Fields = slices.Clone(s.Fields)
	for i, f := range s.Fields {
		if s.Fields[i].Categories = slices.Clone(f.Categories); f.Range != nil {
			s.Fields[i].Range = &Range{f.Range.Least, f.Range.Greatest}
		}
	}
	return s
}

// Validate checks that a schema from an untrusted source is consistent and
// within the limits.
func (s Schema) Validate() error {
	if !slices.ContainsFunc(s.Fields, func(f Field) bool { return !f.Unused }) {
		return errors.New("the schema has no input columns")
	}
	if len(s.Fields) > MaxColumns || slices.ContainsFunc(s.Layout.lists(), func(list *[]string) bool { return len(*list) > MaxColumns }) {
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
	if r := f.Range; r != nil && (f.Categories != nil || !(r.Least <= r.Greatest)) {
		return fmt.Errorf("column %s cannot have the range from %v to %v", quote(f.Name), r.Least, r.Greatest)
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

package integer

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// A Table is an array of constants as C holds it. Its cost and its source both come from here, so they agree.
type Table struct {
	Name   string
	Rows   int
	Fields []Field // the widest first, so that none needs padding; a plain array has one, without a name
}

// A Field is a member of a table's rows, in the narrowest type that holds its values.
type Field struct {
	Name   string
	Size   int // in bytes
	Signed bool
	Length int     // of a member that is an array, and otherwise 0
	Values []int64 // row after row
}

// tableOf returns the table of some integers, or of some structs whose fields are integers or slices of them.
// A field of a signed type is signed in C. One with the tag c:"optional" is left out if it is always 0.
func tableOf[Row any](name string, rows []Row) Table {
	t, all, row := Table{Name: name, Rows: len(rows)}, reflect.ValueOf(rows), reflect.TypeFor[Row]()
	if row.Kind() != reflect.Struct {
		t.Fields = []Field{fieldOf("", len(rows), all.Index)}
		return t
	}
	for k := range row.NumField() {
		f := fieldOf(row.Field(k).Name, len(rows), func(i int) reflect.Value { return all.Index(i).Field(k) })
		if row.Field(k).Tag.Get("c") != "optional" || slices.ContainsFunc(f.Values, func(v int64) bool { return v != 0 }) {
			t.Fields = append(t.Fields, f)
		}
	}
	slices.SortStableFunc(t.Fields, func(a, b Field) int { return cmp.Compare(b.Size, a.Size) })
	return t
}

func fieldOf(name string, rows int, cell func(row int) reflect.Value) Field {
	f := Field{Name: name, Size: 1}
	for i := range rows {
		v := cell(i)
		if v.Kind() != reflect.Slice {
			f.add(v)
			continue
		}
		f.Length = v.Len()
		for j := range f.Length {
			f.add(v.Index(j))
		}
	}
	return f
}

func (f *Field) add(v reflect.Value) {
	var n int64
	if f.Signed = v.CanInt(); f.Signed {
		n = v.Int()
	} else {
		n = int64(v.Uint())
	}
	switch {
	case f.Signed && n != int64(int16(n)), n > math.MaxUint16:
		f.Size = 4
	case f.Signed, n > math.MaxUint8:
		f.Size = max(f.Size, 2)
	}
	f.Values = append(f.Values, n)
}

// Has reports whether the table has rows, and they have that field.
func (t Table) Has(field string) bool {
	return t.Rows > 0 && slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Name == field })
}

// Bytes returns the flash that the table takes, with the most padding that a linker may put after it.
func (t Table) Bytes() int {
	row := 0
	for _, f := range t.Fields {
		row += f.Size * max(f.Length, 1)
	}
	return arith.RoundUp(t.Rows*arith.RoundUp(row, t.Fields[0].Size), 4)
}

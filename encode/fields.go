package encode

import "slices"

// InputsByField returns, for each field of the schema, the inputs that are made of it or of the values derived from it.
func (e *Encoding) InputsByField() [][]int {
	fields := len(e.parts.Schema.Fields)
	return e.inputsBy(fields, fieldsOfValues(fields, e.parts.Derived))
}

// fieldsOfValues returns the field that each of a row's values is, or is derived from.
func fieldsOfValues(count int, derived []Derived) (fields []int) {
	for field := range count {
		fields = append(fields, field)
	}
	for _, d := range derived {
		for range d.Width() {
			fields = append(fields, d.Field)
		}
	}
	return fields
}

// InputsByOrigin returns the inputs that are made of each field as it is, and then those of each [Derived].
func (e *Encoding) InputsByOrigin() [][]int {
	fields := len(e.parts.Schema.Fields)
	numbered := slices.Clone(e.parts.Derived)
	for i := range numbered {
		numbered[i].Field = fields + i
	}
	return e.inputsBy(fields+len(numbered), fieldsOfValues(fields, numbered))
}

// inputsBy sorts the inputs into that many groups, given the group of each value.
func (e *Encoding) inputsBy(count int, groups []int) [][]int {
	inputs := make([][]int, count)
	for input, source := range e.Sources() {
		group := groups[source.Value]
		inputs[group] = append(inputs[group], input)
	}
	return inputs
}

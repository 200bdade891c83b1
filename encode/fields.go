package encode

// InputsByField returns, for each field of the schema, the inputs that are made of it or of the values derived from it.
func (e *Encoding) InputsByField() [][]int {
	inputs := make([][]int, len(e.parts.Schema.Fields))
	fields := make([]int, 0, e.values) // of each value
	for field := range inputs {
		fields = append(fields, field)
	}
	for _, d := range e.parts.Derived {
		for range d.Width() {
			fields = append(fields, d.Field)
		}
	}
	for input, source := range e.Sources() {
		field := fields[source.Value]
		inputs[field] = append(inputs[field], input)
	}
	return inputs
}

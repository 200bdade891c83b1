package dataset

import "slices"

// Counters returns the columns that only count the rows or tell their time, so that later
// rows are bound to lie beyond their range. It leaves out those that are kept, and never returns all.
func (t *Table) Counters() []int {
	v := &survey{Table: t, rows: t.Rows()}
	var counters []int
	for j := range t.Columns {
		c := &t.Columns[j]
		if slices.Contains(t.Layout.Stamps, c.Name) || c.Codes == nil && ticks(c, v.rows) >= leastTicks && (v.tellsTime(c) || v.isCounter(c)) {
			counters = append(counters, j)
		}
	}
	return new(Splitter).setAside(t, counters)
}

// noteCounters says which columns, other than dates, a map's anomaly score will leave out.
func (l *loader) noteCounters(t *Table) {
	for _, j := range t.Counters() {
		if name := t.Columns[j].Name; !slices.Contains(t.Layout.Dates, name) {
			l.notef("%s looks like a counter or a clock, so it has no part in the anomaly score; if it is a measurement, list it in %s",
				quote(name), l.options.spell("Keep", ""))
		}
	}
}

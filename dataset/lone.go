package dataset

import "fmt"

// loneCategories are those with only one row, in columns where that may be a slip in typing.
type loneCategories struct {
	columns []string
	first   []string // those of the first column
}

// add takes a column of text that has that many filled cells.
func (l *loneCategories) add(c Column, filled int) {
	const usualRows = 20 // to a category, above which one with a single row stands out
	if lone := singletons(c.Categories, c.Codes); lone != nil && filled > usualRows*len(c.Categories) {
		if l.columns = append(l.columns, c.Name); l.first == nil {
			l.first = lone
		}
	}
}

func (l loneCategories) String() string {
	notice := fmt.Sprintf("categories of %s with only one row: %s", quote(l.columns[0]), list(l.first))
	if len(l.columns) > 1 {
		notice += "; there are more in " + list(l.columns[1:])
	}
	return notice
}

package report

import (
	"strings"
	"unicode"
)

// A Table shows text in columns. Columns of figures are aligned to the right.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Note   string // small print under the table
	Wide   bool   // takes all the room that is left on its line
}

// A table is the layout of a [Table] or a [Confusion].
type table struct {
	Class  string
	Header []cell
	Rows   [][]cell
}

type cell struct{ Text, Class, Colour string }

func (t Table) panel(Section) panel {
	if len(t.Rows) == 0 {
		return emptyPanel(t.Title)
	}
	columns := len(t.Header)
	for _, row := range t.Rows {
		columns = max(columns, len(row))
	}
	classes := make([]string, columns)
	for j := range classes {
		if t.wordy(j) {
			classes[j] = "words"
		}
	}
	cells := func(texts []string) (row []cell) {
		for j, class := range classes {
			row = append(row, cell{Text: element(texts, j, ""), Class: class})
		}
		return row
	}

	var layout table
	if len(t.Header) > 0 {
		layout.Header = cells(t.Header)
	}
	for _, row := range t.Rows {
		layout.Rows = append(layout.Rows, cells(row))
	}
	return panel{Title: t.Title, Table: &layout, Note: t.Note, Wide: t.Wide}
}

// wordy reports whether most of a column's cells start with a letter.
func (t Table) wordy(column int) bool {
	words := 0
	for _, row := range t.Rows {
		if strings.IndexFunc(element(row, column, ""), unicode.IsLetter) == 0 {
			words++
		}
	}
	return 2*words > len(t.Rows)
}

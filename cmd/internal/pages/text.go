package pages

import (
	"fmt"
	"io"

	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/report"
)

// PrintTables prints the tables of a page as plain text.
func PrintTables(w io.Writer, tables []report.Table) {
	for i, t := range tables {
		if i > 0 {
			fmt.Fprintln(w)
		}
		if t.Title != "" {
			fmt.Fprintln(w, t.Title)
		}
		cli.PrintTable(w, append([][]string{t.Header}, t.Rows...))
		if t.Note != "" {
			fmt.Fprintln(w, t.Note)
		}
	}
}

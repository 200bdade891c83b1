package pages

import (
	"fmt"
	"io"
	"strings"

	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/report"
)

// PrintTables prints the tables of a page as plain text.
func PrintTables(w io.Writer, tables []report.Table) {
	for i, t := range tables {
		if i > 0 {
			fmt.Fprintln(w)
		}
		printLines(w, t.Title)
		rows := t.Rows
		if t.Header != nil {
			rows = append([][]string{t.Header}, rows...)
		}
		cli.PrintTable(w, rows)
		printLines(w, t.Note)
	}
}

func printLines(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(w, cli.Printable(strings.TrimSuffix(line, "\n")))
	}
}

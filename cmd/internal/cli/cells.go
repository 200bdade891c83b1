package cli

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/dataset"
)

// AppendCell appends text as a cell of CSV, in a form that a spreadsheet will not run as a formula.
func AppendCell(dst []byte, text string) []byte {
	if text = dataset.SafeCell(text); !needsQuotes(text) {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func needsQuotes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == ',' || c == '"' || c == '\n' || c == '\r' {
			return true
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(first) || text == `\.` // which ends the data in PostgreSQL
}

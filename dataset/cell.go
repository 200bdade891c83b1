package dataset

import "strings"

// SafeCell returns text in a form that a spreadsheet will not run as a formula,
// by putting an apostrophe before it if need be. Numbers are unchanged.
func SafeCell(text string) string {
	if text != "" && (isASCIILetter(text[0]) || isDigit(text[0])) { // most cells stop here
		return text
	}
	if _, isNumber := point.parsePlain(text); isNumber {
		return text
	}
	if _, isNumber := comma.parsePlain(text); isNumber {
		return text
	}
	for _, start := range []string{"=", "+", "-", "@", "＝", "＋", "－", "＠"} {
		if strings.HasPrefix(strings.TrimSpace(text), start) {
			return "'" + text
		}
	}
	if strings.IndexAny(text, "\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

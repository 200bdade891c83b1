package dataset

import (
	"errors"
	"strconv"
	"strings"
)

// checkFormat recognizes, by its head, text that holds data but is not a table.
func checkFormat(head string) error {
	_, text := cutComments(head)
	firstLine, _, _ := strings.Cut(text, "\n")
	switch {
	case strings.HasPrefix(strings.ToLower(firstLine), "@relation"):
		return errors.New("the file is in Weka's ARFF format; save it as CSV, or keep only the lines below @data")
	case isLIBSVM(text):
		return errors.New("the file is in the sparse format of LIBSVM, with cells such as 1:0.5; save it as CSV, with a column for each index")
	case strings.HasPrefix(text, `{"`), strings.HasPrefix(text, `[{"`), strings.TrimSpace(firstLine) == "[":
		return errors.New("the file is JSON; save it as CSV")
	}
	return nil
}

// isLIBSVM reports whether each line is a label followed by pairs of an index
// and a value, not all of which could be times of day.
func isLIBSVM(text string) (sure bool) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		for i, word := range strings.Fields(line) {
			index, value, _ := strings.Cut(word, ":")
			if i == 0 {
				index, value = "0", word
			}
			if _, err := strconv.ParseFloat(value, 64); err != nil || !isDigits(index) && index != "qid" {
				return false
			}
			sure = sure || i > 0 && (len(index) > 2 || len(value) != 2)
		}
	}
	return sure
}

package dataset

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
)

// sampleLines is the least number of lines by which a file is judged.
const sampleLines = 50

// A record is a row of trimmed cells, with the line on which it starts.
type record struct {
	cells []string
	line  int
}

// A dialect says how a file's cells are separated.
type dialect struct {
	separator rune
	padded    bool // a space may come between a separator and a quote
}

func (d dialect) reader(r io.Reader) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = d.separator
	reader.TrimLeadingSpace = d.padded
	reader.FieldsPerRecord = -1
	return reader
}

// A sample is the first records of a file, except the blank ones.
type sample []record

// takeSample splits head with the separator that gives the most rows of one
// width. Commas lose a tie, because they also occur in numbers.
func takeSample(head []byte, whole bool) (best dialect, rows sample) {
	score := -1
	for _, separator := range ",;\t" {
		if separator != ',' && !bytes.ContainsRune(head, separator) {
			continue
		}
		d := dialect{separator, separator != '\t' && bytes.Contains(head, []byte{byte(separator), ' '})}
		s := d.split(head, whole)
		width, count := s.usualWidth()
		if width < 2 {
			count = 0
		}
		if count > score || count == score && count > 0 {
			best, rows, score = d, s, count
		}
	}
	return best, rows
}

// split tolerates bad quotes, which are reported when their row is read.
func (d dialect) split(head []byte, whole bool) (s sample) {
	reader := d.reader(bytes.NewReader(head))
	reader.LazyQuotes = true
	for {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		if trim(cells); !isBlank(cells) {
			line, _ := reader.FieldPos(0)
			s = append(s, record{cells, line})
		}
	}
	if !whole && len(s) > 1 {
		s = s[:len(s)-1] // it may end inside a quoted cell
	}
	return s
}

// usualWidth returns the first of the commonest row lengths, and its count.
func (s sample) usualWidth() (width, count int) {
	counts := map[int]int{}
	for _, r := range s {
		n := len(r.cells)
		if counts[n]++; counts[n] > count || counts[n] == count && width == 1 {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// column returns the values in column j that are not missing.
func (s sample) column(j int) (values []string) {
	for _, r := range s {
		if j < len(r.cells) && !isMissing(r.cells[j]) {
			values = append(values, r.cells[j])
		}
	}
	return values
}

// filledWidth returns width less the trailing columns that are always empty.
func (s sample) filledWidth(width int) int {
	for width > 1 && !slices.ContainsFunc(s, func(r record) bool { return width <= len(r.cells) && r.cells[width-1] != "" }) {
		width--
	}
	return width
}

func trim(cells []string) {
	for j, cell := range cells {
		if n := len(cell); n > 0 && !(isVisibleASCII(cell[0]) && isVisibleASCII(cell[n-1])) {
			cells[j] = strings.TrimSpace(cell)
		}
	}
}

func isVisibleASCII(c byte) bool { return '!' <= c && c <= '~' }

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// count returns the number of values that satisfy f.
func count[T any](values []T, f func(T) bool) (n int) {
	for _, v := range values {
		if f(v) {
			n++
		}
	}
	return n
}

// mostly reports whether more than half of the values satisfy f.
func mostly[T any](values []T, f func(T) bool) bool {
	return 2*count(values, f) > len(values)
}

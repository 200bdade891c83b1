package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// Printable escapes the control characters of text, which a terminal would obey.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PrintTable prints rows of text in aligned columns.
func PrintTable(w io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Printable(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	table.Flush()
}

// PrintJSON prints a value as one line of JSON.
func (c *Call) PrintJSON(value any) error { return json.NewEncoder(c.Stdout).Encode(value) }

// Notify prints notices on standard error.
func (c *Call) Notify(notices ...string) {
	for _, notice := range notices {
		fmt.Fprintln(c.Stderr, Printable(notice))
	}
}

// A Bar shows progress on standard error, if that is a terminal and the work is not over in a moment.
type Bar struct {
	w     io.Writer // nil if not a terminal
	label string
	due   time.Time
	drawn bool
}

const (
	barWidth    = 30
	barInterval = 100 * time.Millisecond
)

// NewBar returns a bar at 0.
func (c *Call) NewBar(label string) *Bar {
	b := &Bar{label: label, due: time.Now().Add(barInterval)}
	if file, ok := c.Stderr.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			b.w = file
		}
	}
	return b
}

// Set shows the share of the work that is done, from 0 to 1.
func (b *Bar) Set(done float64) {
	if b.w == nil || time.Now().Before(b.due) {
		return
	}
	b.due, b.drawn = time.Now().Add(barInterval), true
	fmt.Fprintf(b.w, "\r%s [%-*s] %3.0f%%", b.label, barWidth, strings.Repeat("=", int(done*barWidth)), 100*done)
}

// Clear removes the bar.
func (b *Bar) Clear() {
	if b.drawn {
		fmt.Fprintf(b.w, "\r%*s\r", len(b.label)+barWidth+8, "")
	}
}

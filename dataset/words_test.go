package dataset

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// stream hides from Read that a text can be read again.
func stream(text string) io.Reader { return io.MultiReader(strings.NewReader(text)) }

func wantCells(t *testing.T, c Column, cells []string) {
	t.Helper()
	if len(c.Codes) != len(cells) {
		t.Fatalf("column %s has %d codes, want %d", c.Name, len(c.Codes), len(cells))
	}
	for i, cell := range cells {
		if got := c.Categories[c.Codes[i]]; got != cell {
			t.Fatalf("row %d: got %q, want %q", i, got, cell)
		}
	}
}

func TestManyCategories(t *testing.T) {
	for name, cells := range map[string][]string{
		"short tail":     slices.Concat(series(10, "P%d"), times(10, "shop")),
		"long tail":      slices.Concat(series(3000, "P%d"), times(3000, "shop")),
		"recurring late": times(2, series(trialWords+100, "P%d")...),
	} {
		t.Run(name, func(t *testing.T) {
			text := cellsOf(cells...)
			wantCells(t, mustRead(t, text, Options{}).Columns[0], cells)
			table, err := Read(stream(text), Options{})
			if err != nil {
				t.Fatal(err)
			}
			wantCells(t, table.Columns[0], cells)
			wantNotice(t, mustRead(t, text, Options{Unlabelled: true}).Notices, `"v" is left out`)
		})
	}
}

func TestSecondReadingStartsWhereTheFirstDid(t *testing.T) {
	const skipped = "not,part,of,the,\"table\n"
	cells := times(2, series(trialWords, "P%d")...)
	r := strings.NewReader(skipped + compress(cellsOf(cells...)))
	r.Seek(int64(len(skipped)), io.SeekStart)
	table, err := Read(r, Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantCells(t, table.Columns[0], cells)
}

func TestManyCodesKeepTheirSpelling(t *testing.T) {
	cells := times(2, slices.Concat(series(3000, "%06d"), series(1000, "K%d"))...)
	wantCells(t, mustRead(t, cellsOf(cells...), Options{}).Columns[0], cells)
	table, err := Read(stream(cellsOf(cells...)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantNotice(t, table.Notices, "different numbers; to use it, list it in Options.Categories")
}

func TestRecurringQuantitiesAreNotCategories(t *testing.T) {
	_, err := Read(strings.NewReader(cellsOf(times(3, series(2*manyValues, "%d kg")...)...)), Options{})
	wantError(t, err, `"100 kg" is not a number`)
}

func TestIdentifiersAreNotHeld(t *testing.T) {
	cells := slices.Concat(series(2*trialWords, "P%d"), times(trialWords, "none given"))
	text := cellsOf(cells...)
	l := &loader{label: -1, time: -1, canReread: true, inFull: map[int]bool{}}
	if err := l.read(strings.NewReader(text), 0); err != nil {
		t.Fatal(err)
	}
	if n := len(l.columns[0].text.words); n > trialWords || l.markIncomplete() {
		t.Errorf("%d words are held, and columns %v are to be read again", n, l.inFull)
	}
	wantNotice(t, mustRead(t, text, Options{}).Notices, "most of its rows have a value of their own")
	wantCells(t, mustRead(t, text, Options{Keep: []string{"v"}}).Columns[0], cells)
}

func TestCensusIsCloseAndNeverHigh(t *testing.T) {
	const once, twice = 60_000, 20_000
	var c census
	for i := range once + 2*twice {
		c.addWord(fmt.Sprint("customer ", i%(once+twice)))
	}
	if distinct, lone := c.atLeast(); distinct > once+twice || distinct < 0.98*(once+twice) || lone > once || lone < 0.97*once {
		t.Errorf("got %d values, and %d that occur once", distinct, lone)
	}
}

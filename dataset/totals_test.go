package dataset

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTotalsInALaterFile(t *testing.T) {
	const rows, notice = 900, "line 902 holds the totals"
	text := lines("x,gaps,y", rows, func(i int) string { return fmt.Sprintf("%d,%s,%d.5", i%3, []string{"", "1"}[i%2], i%2) })
	schema := mustRead(t, text, Options{Task: "regress"}).Schema()
	for last, want := range map[string]struct{ labelled, unlabelled bool }{
		"900,450,900\n":   {true, true},
		"900,,\n,,\n,,\n": {true, true},
		",,900\n":         {true, false},
		"900,1,1.5\n":     {false, false},
		"901,451,901\n":   {false, false},
	} {
		for _, r := range []func(string) io.Reader{
			func(s string) io.Reader { return strings.NewReader(s) },
			func(s string) io.Reader { return iotest.OneByteReader(strings.NewReader(s)) },
		} {
			s, _ := NewScannerWith(r(text+last), schema, ScanOptions{BeforeWait: func() error { return nil }})
			var got []string
			err := s.Blocks(3, 50, func() Handler { return &recorder{all: &got} })
			if noticed := strings.Contains(fmt.Sprint(s.Notices()), notice); err != nil || len(got) <= rows || noticed != want.unlabelled {
				t.Errorf("%q: got %d rows, notices %q and error %v", last, len(got), s.Notices(), err)
			}
		}
		if _, _, err := scan(text+last, schema, true); strings.Contains(fmt.Sprint(err), notice) != want.labelled {
			t.Errorf("%q with its label: got error %v", last, err)
		}
	}
}

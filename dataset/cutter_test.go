package dataset

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomCSV returns well-formed text with awkward cells, and some empty lines.
func randomCSV(rng *rand.Rand, separator byte, width func() int) string {
	pieces := []string{"a", "1.5", "é", " ", `"`, "\n", "\r\n", ",", ";", "\t", "|"}
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = rune(separator), rng.IntN(2) == 0
	for range rng.IntN(20) {
		cells := make([]string, width())
		for j := range cells {
			for range rng.IntN(5) {
				cells[j] += pieces[rng.IntN(len(pieces))]
			}
		}
		w.Write(cells)
	}
	w.Flush()
	if rng.IntN(2) == 0 {
		return strings.TrimRight(text.String(), "\r\n")
	}
	return text.String()
}

func TestCutterAgreesWithEncodingCSV(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for i := range 2000 {
		separator := ",;\t|"[i%4]
		input := randomCSV(rng, separator, func() int { return rng.IntN(5) })
		reference := csv.NewReader(strings.NewReader(input))
		reference.Comma, reference.FieldsPerRecord = rune(separator), -1
		s := cutter{dialect: dialect{separator: separator}, unread: input}
		for {
			want, wantErr := reference.Read()
			if err := s.split(); err != wantErr {
				t.Fatalf("%q: got error %v, want %v", input, err, wantErr)
			} else if err == io.EOF {
				break
			}
			for j := range want {
				want[j] = strings.TrimSpace(want[j])
			}
			if line, _ := reference.FieldPos(0); !slices.Equal(s.cells, want) || s.line != line || int64(s.offset) != reference.InputOffset() {
				t.Fatalf("%q: got %q from line %d to byte %d, want %q from %d to %d", input, s.cells, s.line, s.offset, want, line, reference.InputOffset())
			}
		}
	}
}

func TestCutterBeyondTheStandard(t *testing.T) {
	for _, c := range []struct {
		separator  byte
		line, want string
	}{
		{',', `5" disk,a"b"c`, `["5\" disk" "a\"b\"c"]`},
		{',', ` "a,b" ,	"c"	`, `["a,b" "c"]`},
		{'\t', " \"a\tb\" \t\t\"c\"", `["a\tb" "" "c"]`},
		{' ', "  1 \t \"a b\"\t\"\"  c ", `["1" "a b" "" "c"]`},
	} {
		s := cutter{dialect: dialect{separator: c.separator}, unread: c.line}
		if err := s.split(); err != nil || fmt.Sprintf("%q", s.cells) != c.want {
			t.Errorf("%q: got %q and error %v, want %s", c.line, s.cells, err, c.want)
		}
	}
}

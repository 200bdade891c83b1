package dataset

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pith/pith/internal/arith"
)

// withProcessors lets a test have more threads than the machine has cores.
func withProcessors(t testing.TB, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

// cutInChunks returns the line and cells of each row, and the error that ends them.
// The head of the file is its first line.
func cutInChunks(input string, d dialect, width, chunkBytes int) (rows []string, err error) {
	n := strings.IndexByte(input, '\n') + 1
	rest, err := newText(strings.NewReader(input[n:]), nil)
	if err != nil {
		return nil, err
	}
	b := batch{source: &source{chunker: chunker{unread: input[:n], rest: rest, chunkBytes: chunkBytes}, dialect: d, width: width}}
	for b.err == nil {
		b.take(&b.chunk, true)
		b.cut(nil)
		for i, line := range b.lines {
			var cells []string
			for j := range width {
				cells = append(cells, b.cell(i, j))
			}
			rows = append(rows, fmt.Sprintf("%d %q", line, cells))
		}
	}
	return rows, b.err
}

func TestChunksAgreeWithEncodingCSV(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for i := range 1000 {
		separator, width := ",;\t"[i%3], 1+rng.IntN(3)*rng.IntN(12)
		input := randomCSV(rng, separator, func() int { return width })
		reference := csv.NewReader(strings.NewReader(input))
		reference.Comma = rune(separator)
		var want []string
		for cells, err := reference.Read(); err == nil; cells, err = reference.Read() {
			for j := range cells {
				cells[j] = strings.TrimSpace(cells[j])
			}
			line, _ := reference.FieldPos(0)
			want = append(want, fmt.Sprintf("%d %q", line, cells))
		}
		if got, err := cutInChunks(input, dialect{separator: separator}, width, 1<<rng.IntN(10)); err != io.EOF || !slices.Equal(got, want) {
			t.Fatalf("%q: got %s and error %v, want %s", input, got, err, want)
		}
	}
}

// Stray quotes must not move a border into a cell, or make the quick way of cutting differ from the cutter's.
func TestChunksAgreeWithTheCutterOnAnyText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	pieces := []string{"a", "a", `"`, `"`, `""`, " ", "\t", "\u00a0", "\n", "\r\n"}
	for i := range 12_000 {
		d, input := dialects[i%len(dialects)], ""
		for range 4 {
			for j := range 2 {
				for range rng.IntN(4) {
					input += pieces[rng.IntN(len(pieces))]
				}
				input += []string{string(d.separator), "\n"}[j]
			}
		}
		var want []string
		whole := cutter{dialect: d, unread: input}
		wantErr := whole.split()
		for ; wantErr == nil && (len(whole.cells) == 2 || isBlank(whole.cells)); wantErr = whole.split() {
			if len(whole.cells) == 2 {
				want = append(want, fmt.Sprintf("%d %q", whole.line, whole.cells))
			}
		}
		got, err := cutInChunks(input, d, 2, 1<<rng.IntN(6))
		placed := strings.HasPrefix(err.Error(), fmt.Sprintf("line %d has", whole.line))
		if !slices.Equal(got, want) || wantErr != nil && !errors.Is(err, wantErr) || wantErr != io.EOF && !placed {
			t.Fatalf("%q by %q: got %s and error %v, want %s and %v on line %d", input, d.separator, got, err, want, wantErr, whole.line)
		}
	}
}

// A recorder is a [Handler] that prints rows.
type recorder struct {
	all  *[]string
	rows []string
}

func (r *recorder) Prepare(b *Block) {
	r.rows = r.rows[:0]
	for i := range b.Rows() {
		row := b.slice(i, i+1)
		r.rows = append(r.rows, fmt.Sprint(row.Lines[0], row.Values, row.Warnings[0].Len(), row.Labels, row.Copied))
	}
}

func (r *recorder) Deliver(*Block) error {
	*r.all = append(*r.all, r.rows...)
	return nil
}

func TestBlocksGiveTheRowsInOrderUpToABadOne(t *testing.T) {
	withProcessors(t, 5)
	const rows, bad = 2500, 2400
	schema := mustRead(t, "x,colour,y\n1.5,red,a\n2400.5,blue,b\n3.5,red,b\n", Options{}).Schema()
	for fault, wantErr := range map[string]string{
		"many,red,a,n":  `line 2745, column "x": "many" is not a number`,
		"1,red":         "line 2745 has 2 cells",
		"1,r\xffd,a,n":  "line 2745 is not UTF-8",
		`1,"red"?,a,n`:  "line 2745 has a quoted cell that goes on",
		"x,colour,y,id": "line 2745 repeats the header",
	} {
		var want []string
		line := 2
		text := lines("x,colour,y,id", rows, func(i int) string {
			colour, code, id := "red", 1.0, fmt.Sprintf("row %020d", i)
			if i == bad {
				return fault
			} else if i%7 == 0 {
				colour, code, id = "teal", math.NaN(), "two\nlines"
			}
			want = append(want, fmt.Sprint(line, []float64{float64(i) + 0.25, code}, arith.OneIf(i%7 == 0), []string{"b"}, []string{id}))
			line += 1 + arith.OneIf(i%7 == 0)
			return fmt.Sprintf(`%d.25,%s,b,"%s"`, i, colour, id)
		})
		slowing := io.MultiReader(strings.NewReader(text[:blockBytes]), &trickle{rest: text[blockBytes:]})
		for i, r := range []io.Reader{strings.NewReader(text), iotest.HalfReader(strings.NewReader(text)), slowing} {
			s, err := NewScannerWith(r, schema, ScanOptions{Labelled: true, Copy: []string{"id"}, BeforeWait: func() error { return nil }})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			wantError(t, s.Blocks(5-i, 100, func() Handler { return &recorder{all: &got} }), wantErr)
			if !slices.Equal(got, want[:bad]) {
				t.Errorf("%q, reader %d: got %d rows, which are not the %d before it", fault, i, len(got), bad)
			}
			wantNotice(t, s.Notices(), `343 values not seen in training and taken as missing, the first being "teal" on line 2`)
			wantNotice(t, s.Notices(), "line breaks in a quoted cell in 343 rows")
		}
	}
}

// randomNumeral returns a number in some plain spelling, or text that is nearly one.
func randomNumeral(rng *rand.Rand) string {
	digits := func(most int) (s string) {
		for range rng.IntN(most + 1) {
			s += string("00123456789"[rng.IntN(11)])
		}
		return s
	}
	most := []int{2, 4, 11, 20}[rng.IntN(4)]
	s := []string{"", "-"}[rng.IntN(2)] + digits(most) + []string{"", ".", "."}[rng.IntN(3)] + digits(most)
	switch i := rng.IntN(len(s) + 1); rng.IntN(8) {
	case 0:
		return s[:i] + []string{".", "-", "/", ":", "e", "é", " ", "+"}[rng.IntN(8)] + s[i:]
	case 1:
		return fmt.Sprintf("%se%+03d", s, rng.IntN(80)-40)
	case 2: // half way between two floats, or nearly
		return strconv.FormatUint((1<<53+rng.Uint64N(1<<20)|1)<<rng.IntN(10)+rng.Uint64N(3)-1, 10)
	case 3: // in one of a thousand, the last bits decide the rounding
		return fmt.Sprintf("0.%019d", rng.Uint64N(1e19))
	case 4:
		return strconv.FormatFloat(rng.NormFloat64(), 'g', -1, 64)
	}
	return s
}

func TestStripsOfNumbersAgreeWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var f figures
	words, others := 0, 0
	for round := range 2000 {
		m, spelled := []mark{point, comma, unknownMark}[round%3], spelling{decimals: rng.IntN(4)}
		s, cells := strip{stride: 1, lines: make([]int, stripRows-round%2)}, []string{}
		for range s.rows() {
			cell := randomNumeral(rng)
			cells, s.spans = append(cells, cell), append(s.spans, span{uint32(len(s.text)), uint32(len(s.text) + len(cell))})
			s.text = append(s.text, strings.ReplaceAll(cell, ".", string(cmp.Or(m, point)))...)
		}
		s.text = append(s.text, make([]byte, overrun)...)
		f.parse(&s, m)
		odd := spelled.oddAmong(&s, &f)
		for i, cell := range cells {
			if f.failed>>i&1 != 0 {
				continue
			}
			words, others = words+int(^f.long>>i&1), others+int(f.long>>i&1)
			want, err := strconv.ParseFloat(cell, 64)
			if err != nil || math.Float64bits(f.values[i]) != math.Float64bits(want) || m == unknownMark && strings.Contains(cell, ".") {
				t.Fatalf("%q: got %v, want %v and error %v", cell, f.values[i], want, err)
			}
			_, decimals, short := point.parseShort(cell)
			if regular := short && spelled.isRegular(cell, decimals); regular != (odd>>i&1 == 0) {
				t.Fatalf("%q with %d decimals: regular is %v", cell, spelled.decimals, !regular)
			}
		}
	}
	if min(words, others) < 15_000 {
		t.Errorf("only %d short and %d long numbers were read quickly", words, others)
	}
}

func TestWordIndexAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var index wordIndex
	var found [stripRows]int32
	codes := map[string]int32{}
	for range 20_000 {
		w := []byte(strings.Repeat("a", rng.IntN(keyBytes+4)))
		for range min(len(w), 2) {
			w[rng.IntN(len(w))] = "\x00\x01b\xff"[rng.IntN(4)]
		}
		want, known := codes[string(w)]
		if !known {
			want = -1
		}
		index.findAll(&found, &strip{append(slices.Clone(w), strings.Repeat("a", overrun)...), []span{{0, uint32(len(w))}}, 1, []int{1}})
		if got := index.find(string(w)); got != want || found[0] != want {
			t.Fatalf("%q: got %d and %d, want %d", w, got, found[0], want)
		}
		if !known {
			codes[string(w)] = int32(len(codes))
			index.add(string(w))
		}
	}
}

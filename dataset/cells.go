package dataset

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// A span is the place of a cell in some text, without its quotes but perhaps with spaces around it.
type span struct{ start, end uint32 }

func (s span) in(text []byte) string { return strings.TrimSpace(view(text[s.start:s.end])) }

// Text is read a word of eight bytes at a time, with the first in the lowest bits.
const (
	eachByte = 0x0101_0101_0101_0101
	highBits = 0x80 * eachByte
	lowBits  = 0x7f * eachByte

	overrun = 64 // bytes that may be read from the start of any cell, so text is padded by as many
)

func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// gatherBits takes a word of high bits, and returns them side by side.
func gatherBits(w uint64) uint64 { return w * 0x0002_0408_1020_4081 >> 56 }

// differing returns a bit for each byte in which two words differ.
func differing(a, b uint64) uint64 {
	x := a ^ b
	return gatherBits((x&lowBits + lowBits | x) & highBits)
}

// appendSpans appends the parts into which separators divide a line of padded text.
func appendSpans(dst []span, text []byte, line span, separator byte) []span {
	pattern, n, start := uint64(separator)*eachByte, len(dst), line.start
	dst = slices.Grow(dst, 1)
	for at := line.start; at < line.end; at += overrun {
		b := (*[overrun]byte)(text[at:])
		others := differing(word(b[0:]), pattern) | differing(word(b[8:]), pattern)<<8 |
			differing(word(b[16:]), pattern)<<16 | differing(word(b[24:]), pattern)<<24 |
			differing(word(b[32:]), pattern)<<32 | differing(word(b[40:]), pattern)<<40 |
			differing(word(b[48:]), pattern)<<48 | differing(word(b[56:]), pattern)<<56
		if n+overrun >= cap(dst) {
			dst = slices.Grow(dst[:n], n+overrun+1)
		}
		room := dst[:cap(dst)]
		for found := ^others & (1<<(line.end-at) - 1); found != 0; found &= found - 1 {
			end := at + uint32(bits.TrailingZeros64(found))
			room[n] = span{start, end}
			n, start = n+1, end+1
		}
	}
	return append(dst[:n], span{start, line.end})
}

// unwrap takes the parts of a line, and makes them its cells: it drops the spaces that follow a
// separator, and joins what lies between quotes. It gives up at any quoting that is not so plain.
func unwrap(parts []span, text []byte) (cells int, ok bool) {
	lineEnd := parts[len(parts)-1].end
	for i := 0; i < len(parts); i++ {
		cell := parts[i]
		for cell.start < cell.end && (text[cell.start] == ' ' || text[cell.start] == '\t') {
			cell.start++
		}
		if text[cell.start] == '"' {
			cell.start++
			length := strings.IndexByte(view(text[cell.start:lineEnd]), '"')
			if length < 0 {
				return 0, false
			}
			for cell.end = cell.start + uint32(length); parts[i].end <= cell.end; {
				i++
			}
			if parts[i].end != cell.end+1 {
				return 0, false
			}
		}
		parts[cells] = cell
		cells++
	}
	return cells, true
}

// A strip is the cells of one column in a few rows, which are converted together.
type strip struct {
	text   []byte // padded
	spans  []span // from the first cell on
	stride int
	lines  []int // of the rows
}

const stripRows = 64 // each has a bit in a word, and their text stays in the first-level cache

func (s *strip) rows() int { return len(s.lines) }

func (s *strip) cell(i int) string { return s.spans[i*s.stride].in(s.text) }

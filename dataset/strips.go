package dataset

import (
	"math/bits"
	"slices"
)

// addStrip adds cells as add would, but known words and regular numbers far faster. The figures are scratch.
func (b *builder) addStrip(s *strip, f *figures) {
	i := 0
	switch {
	case b.takesPlainNumbers():
		i = b.addNumbers(s, f)
	case b.words > 0 && !b.dropped:
		i = b.addKnownWords(s)
	}
	for ; i < s.rows(); i++ {
		b.add(s.cell(i), s.lines[i])
	}
}

// addNumbers adds cells until the column has a word, and returns how many.
func (b *builder) addNumbers(s *strip, f *figures) (added int) {
	f.parse(s, b.mark)
	odd := b.spelling.oddAmong(s, f)
	for special := f.failed | odd; b.words == 0; special &= special - 1 {
		i := min(bits.TrailingZeros64(special), s.rows())
		b.numbers, b.rows = append(b.numbers, f.values[added:i]...), b.rows+i-added
		if added = i; i == s.rows() {
			break
		}
		if odd>>i&1 != 0 {
			b.spelling.addOdd(b.rows, s.cell(i), b.numbers)
		} else {
			b.add(s.cell(i), s.lines[i])
			added++
		}
	}
	return added
}

// addKnownWords adds cells for as long as the column keeps its dictionary, and returns how many.
func (b *builder) addKnownWords(s *strip) (added int) {
	var codes [stripRows]int32
	b.text.index.findAll(&codes, s)
	for categorical := b.categorical; added < s.rows() && !b.dropped && b.categorical == categorical; {
		known := codes[added:s.rows()]
		if i := slices.Index(known, -1); i == 0 {
			b.add(s.cell(added), s.lines[added])
			added++
			continue
		} else if i > 0 {
			known = known[:i]
		}
		b.text.padTo(b.rows)
		b.text.codes = append(b.text.codes, known...)
		b.rows, b.words, added = b.rows+len(known), b.words+len(known), added+len(known)
	}
	return added
}

// reserve makes room for some more rows, which complete a share of the file, and for those that are likely
// to follow. Growing as soon as the share calls for it saves copying the column and the memory of the copies.
func (b *builder) reserve(more int, share float64, columns int) {
	const (
		spare     = 1.05    // for later rows that are shorter
		mostCells = 1 << 27 // a gigabyte, in case the first rows mislead
		growth    = 4       // beyond that
	)
	rows := float64(b.rows + more)
	likely, most := rows/share, max(float64(mostCells/columns), growth*rows)
	needed, wanted := int(likely), int(spare*likely)+1
	if likely > most {
		needed, wanted = int(rows), int(most)
	}
	switch {
	case b.dropped:
	case b.words > 0:
		b.text.codes = withRoom(b.text.codes, needed, wanted)
	default:
		b.numbers = withRoom(b.numbers, needed, wanted)
	}
}

// withRoom returns s if it can grow to the needed length, and otherwise a copy that can
// grow to the wanted one. Unlike [slices.Grow], it leaves the new memory untouched.
func withRoom[T any](s []T, needed, wanted int) []T {
	if cap(s) >= needed {
		return s
	}
	return append(make([]T, 0, wanted), s...)
}

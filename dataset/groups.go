package dataset

import (
	"slices"

	"github.com/pith/pith/internal/arith"
)

const (
	// Groups do not merge into one of more than a fifth of the rows.
	mergeLimit = 5

	// A value is a crowd if it has over a tenth of the rows, and five times
	// as many as the mean value.
	crowdShare, crowdFactor = 10, 5
)

// A partition divides rows into numbered parts.
type partition struct {
	of     []int32 // each row's part
	rows   []int32 // the rows, part by part and ascending within each
	starts []int32 // where each part starts in rows, and then where the last ends
}

func newPartition(of []int32, count int) partition {
	p := partition{of, make([]int32, len(of)), make([]int32, count+1)}
	for _, part := range of {
		p.starts[part]++
	}
	for part := range count {
		p.starts[part+1] += p.starts[part]
	}
	for row, part := range slices.Backward(of) {
		p.starts[part]--
		p.rows[p.starts[part]] = int32(row)
	}
	return p
}

func (p *partition) count() int { return max(0, len(p.starts)-1) }

func (p *partition) part(i int32) []int32 { return p.rows[p.starts[i]:p.starts[i+1]] }

// A relation gives for each row the first row that is related to it, which may
// be the row itself.
type relation []int32

// sizes returns the rows in each set, at the index of its first row, and the
// number of sets.
func (r relation) sizes() (sizes []int32, sets int) {
	sizes = make([]int32, len(r))
	for row, first := range r {
		sizes[first]++
		sets += arith.OneIf(int(first) == row)
	}
	return sizes, sets
}

// withoutCrowds dissolves the sets that stand for a default, such as the user
// "guest" or a row of zeros. New rows will repeat those.
func withoutCrowds(r relation) relation {
	sizes, sets := r.sizes()
	limit := max(len(r)/crowdShare, crowdFactor*(len(r)/sets))
	for row, first := range r {
		if int(sizes[first]) > limit {
			r[row] = int32(row)
		}
	}
	return r
}

// links merges relations, as a union-find forest. An element is a row's parent,
// which is an earlier row, or for a root the negated size of its tree.
type links []int32

func newLinks(rows int) links { return slices.Repeat(links{-1}, rows) }

func (l links) root(row int32) int32 {
	for l[row] >= 0 {
		if grandparent := l[l[row]]; grandparent >= 0 {
			l[row] = grandparent
		}
		row = l[row]
	}
	return row
}

// join links related rows and reports whether that changed anything. Crossing
// relations could chain all rows together, so a tree grows beyond the merge
// limit only to the size of the set that is being joined.
func (l links) join(r relation) (changed bool) {
	sizes, _ := r.sizes()
	for row, first := range r {
		if int(first) == row {
			continue
		}
		a, b := l.root(first), l.root(int32(row))
		if size := -l[a] - l[b]; a != b && size <= max(int32(len(l)/mergeLimit), sizes[first]) {
			l[min(a, b)], l[max(a, b)], changed = -size, min(a, b), true
		}
	}
	return changed
}

func (l links) roots() relation {
	r := make(relation, len(l))
	for row := range r {
		r[row] = l.root(int32(row))
	}
	return r
}

// A grouping is a partition into the rows that are held out together.
type grouping struct{ partition }

// groupingOf numbers the sets of a relation, which it overwrites.
func groupingOf(r relation) grouping {
	count := 0
	for row, first := range r {
		if int(first) == row {
			r[row] = int32(count)
			count++
		} else {
			r[row] = r[first]
		}
	}
	return grouping{newPartition(r, count)}
}

// spare reports for each group whether training can do without it, which it
// cannot if the group has all of a class or of the table.
func (g grouping) spare(s strata) []bool {
	spare := slices.Repeat([]bool{g.count() > 1}, g.count())
	for class := range int32(s.count()) {
		if rows := s.part(class); s.areClasses && allSame(rows, func(row int32) int32 { return g.of[row] }) {
			spare[g.of[rows[0]]] = false
		}
	}
	return spare
}

// allSame reports whether there are rows, and all have one key.
func allSame(rows []int32, key func(row int32) int32) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row int32) bool { return key(row) != key(rows[0]) })
}

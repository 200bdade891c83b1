package dataset

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// A nameHint is how strongly a column's name suggests that it names subjects.
type nameHint int

const (
	noHint      nameHint = iota
	idHint               // such as "store_id", which may as well be a category
	subjectHint          // such as "patient" or "user_id"
)

// subjectBars holds, for each hint, what it takes to name subjects.
var subjectBars = [...]struct {
	values            int     // the least number of them
	varying, constant float64 // the unlikeness of their rows, by whether the label varies among those
}{
	noHint:      {12, 0.4, 0.8},
	idHint:      {8, 0.45, 0.85},
	subjectHint: {4, 0.85, math.Inf(1)},
}

const (
	constantLabel = 0.8 // the agreement from which a label is constant within a value

	// Among n rows that all come in twos, a sample of this many times the root
	// of n has about samplePairs pairs.
	mateSample = 24
)

var (
	subjectWords = wordList{
		"subject", "subj", "patient", "participant", "person", "user", "customer", "client",
		"speaker", "writer", "animal", "device", "machine", "session", "recording", "trial",
	}
	idWords = wordList{"id", "uid", "uuid", "guid"}
)

func hintOf(name string) nameHint {
	words, hint := nameWords(name), noHint
	for _, word := range slices.Backward(words) {
		switch {
		case subjectWords.has(strings.TrimSuffix(word, "id")):
			return subjectHint
		case idWords.has(word):
			hint = idHint
		case !serialWords.has(word) && word != "name":
			return hint
		}
	}
	return hint
}

// A suspect is a column whose values may name subjects.
type suspect struct {
	column     int
	hint       nameHint
	pairs      []rowPair // of rows that share a value
	unlikeness float64
}

// A sighting is the last row met with some value, and the pairs that the value has given.
type sighting struct{ row, pairs int32 }

// findSubjects returns the columns that name subjects, the likeliest first.
func (v *survey) findSubjects() (columns []int) {
	var found []suspect
	var sample []int
	seen := map[uint64]sighting{}
	for j := range v.Columns {
		s := suspect{column: j, hint: hintOf(v.Columns[j].Name)}
		if !v.mayNameSubjects(s) {
			continue
		}
		if sample == nil {
			sample = tensor.Sample(v.rows, int(mateSample*math.Sqrt(float64(v.rows))))
			v.rng.Shuffle(len(sample), func(a, b int) { sample[a], sample[b] = sample[b], sample[a] })
		}
		if v.findMates(&s, sample, seen) && v.judge(&s, seen) {
			found = append(found, s)
		}
	}
	isNumeric := func(s suspect) int { return arith.OneIf(v.Columns[s.column].Codes == nil) }
	slices.SortStableFunc(found, func(a, b suspect) int {
		return cmp.Or(int(b.hint-a.hint), isNumeric(a)-isNumeric(b), cmp.Compare(a.unlikeness, b.unlikeness))
	})
	// A fixed trait of a subject, such as a home town, passes the same tests
	// and is worth learning from. So any column but the first needs its name.
	for i, s := range found {
		if i == 0 || s.hint == subjectHint {
			columns = append(columns, s.column)
		}
	}
	return columns
}

// mayNameSubjects rules out, at little cost, most columns that cannot.
func (v *survey) mayNameSubjects(s suspect) bool {
	c := &v.Columns[s.column]
	if c.Codes != nil {
		return len(c.Categories) >= subjectBars[s.hint].values
	}
	return !slices.ContainsFunc(c.Numbers[:min(v.rows, samplePairs)], hasFraction) &&
		!slices.Contains(v.Layout.Dates, c.Name) &&
		(s.hint != noHint || !slices.ContainsFunc(nameWords(c.Name), timeWords.has))
}

// findMates pairs rows of the sample that share a value, and notes in seen the
// values that it meets. It reports whether enough of them recur often enough.
func (v *survey) findMates(s *suspect, sample []int, seen map[uint64]sighting) bool {
	leastValues := subjectBars[s.hint].values
	clear(seen)
	s.pairs = make([]rowPair, 0, samplePairs)
	for i, row := range sample {
		if len(s.pairs) == samplePairs || i == samplePairs && len(seen) < leastValues {
			break
		}
		value := v.Columns[s.column].Value(row)
		if math.IsNaN(value) {
			continue
		}
		// Copies of a row share every value, so they say nothing of this one.
		// Nor may one common value, such as zero, speak for the rest.
		key := hashCell(value, s.column)
		last, ok := seen[key]
		if ok && (v.hashes[last.row] != v.hashes[row] || s.hint == subjectHint) && int(last.pairs) < samplePairs/leastValues {
			s.pairs = append(s.pairs, rowPair{int32(row), last.row})
			last.pairs++
		}
		seen[key] = sighting{int32(row), last.pairs}
	}
	ifAllInTwos := float64(len(sample)) * float64(len(sample)) / float64(2*v.rows)
	return len(s.pairs) >= max(leastPairs, int(ifAllInTwos/2)) && len(seen) >= leastValues
}

// judge reports whether the rows that share a value are alike enough.
func (v *survey) judge(s *suspect, seen map[uint64]sighting) bool {
	bar := subjectBars[s.hint].varying
	if v.strata.agreement(len(s.pairs), func(i int) rowPair { return s.pairs[i] }) >= constantLabel {
		bar = subjectBars[s.hint].constant
	}
	if s.unlikeness = v.unlikeness(v.withStrangers(s.pairs), s.column, bar); s.unlikeness > bar {
		return false
	}
	return v.Columns[s.column].Codes != nil || s.hint == subjectHint || !v.isMeasurement(s, seen)
}

// isMeasurement reports whether rows with adjacent values are alike too: nearer
// in that to rows that share a value than to strangers.
func (v *survey) isMeasurement(s *suspect, seen map[uint64]sighting) bool {
	x := v.Columns[s.column].Numbers
	byValue := slices.SortedFunc(maps.Values(seen), func(a, b sighting) int { return cmp.Compare(x[a.row], x[b.row]) })
	var adjacent []rowPair
	for _, i := range tensor.Sample(len(byValue)-1, samplePairs) {
		adjacent = append(adjacent, rowPair{byValue[i].row, byValue[i+1].row})
	}
	// A few values give few pairs, so each meets several strangers.
	adjacent = slices.Repeat(adjacent, samplePairs/len(adjacent))
	bar := (s.unlikeness + 1) / 2
	return v.unlikeness(v.withStrangers(adjacent), s.column, bar) <= bar
}

package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// placeName is the name of column j if the file gives it none.
func placeName(j int) string { return "column " + strconv.Itoa(j+1) }

// columnNames returns a name for each of width columns. The header may be nil.
func columnNames(header []string, width int) []string {
	names := make([]string, width)
	copy(names, header)
	for j, name := range names {
		if name == "" {
			names[j] = placeName(j)
		}
	}
	return names
}

// fold removes the differences of letter case and word spacing.
func fold(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r == '_' || r == '.' || unicode.IsSpace(r)
	}), " ")
}

// A nameIndex finds names as they are spelled, or failing that, folded.
type nameIndex struct {
	exact, folded map[string][]int
}

func indexNames(names []string) nameIndex {
	x := nameIndex{map[string][]int{}, map[string][]int{}}
	for j, name := range names {
		folded := fold(name)
		x.exact[name] = append(x.exact[name], j)
		x.folded[folded] = append(x.folded[folded], j)
	}
	return x
}

// find returns the positions of the best matches.
func (x nameIndex) find(name string) []int {
	if found := x.exact[name]; found != nil {
		return found
	}
	return x.folded[fold(name)]
}

// A columnIndex also finds names that a program has rewritten to suit its
// syntax, as R makes "length..cm." of "length (cm)" and "X2024" of "2024".
type columnIndex struct {
	nameIndex
	names []string
	bare  map[string][]int
}

func indexColumns(names []string) columnIndex {
	x := columnIndex{indexNames(names), names, map[string][]int{}}
	for j, name := range names {
		// A number is more likely data than a name: 1 is not the column X1.
		if v, isNumber := quantity(name); !isNumber || isYear(v) {
			key := bareName(name)
			x.bare[key] = append(x.bare[key], j)
		}
	}
	delete(x.bare, "")
	return x
}

// find returns the positions of the best matches.
func (x columnIndex) find(name string) []int {
	if found := x.nameIndex.find(name); found != nil {
		return found
	}
	// Rewriting drops symbols, but does not change them: "$" is not "€".
	var found []int
	for _, j := range x.bare[bareName(name)] {
		if a, b := symbols(name), symbols(x.names[j]); a == b || a == "" || b == "" {
			found = append(found, j)
		}
	}
	return found
}

// bareName reduces a name to its letters, in lower case, and its numbers.
func bareName(name string) string {
	if rest, ok := strings.CutPrefix(name, "X"); ok && strings.IndexFunc(rest, unicode.IsLetter) != 0 && strings.Trim(rest, "._") != "" {
		name = rest
	}
	var bare []byte
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }) {
		if len(bare) > 0 && isDigit(bare[len(bare)-1]) && isDigit(word[0]) {
			bare = append(bare, ' ') // 1.2 is not 12
		}
		bare = append(bare, word...)
	}
	return string(bare)
}

// symbols returns the characters of a name that mean more than punctuation.
func symbols(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSymbol(r) || r == '%' || r == '#' {
			return r
		}
		return -1
	}, name)
}

// A wordList is searched in turn, since a map would be built at the start of every program.
type wordList []string

func (l wordList) has(word string) bool { return slices.Contains(l, word) }

// namesIdentifier reports whether the words of a column's name call it an
// identifier or a row number.
func namesIdentifier(words []string) bool {
	return rowIndexNames.has(strings.Join(words, " ")) || words[0] == "id" || words[len(words)-1] == "id"
}

// resolve returns the positions of the columns that an option gives by name or
// by number from 1. A name takes precedence.
func resolve(option string, wanted, names []string) ([]int, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	index := indexColumns(names)
	positions := make([]int, len(wanted))
	for i, name := range wanted {
		name = strings.TrimSpace(name)
		number, err := strconv.Atoi(name)
		found := index.find(name)
		if err == nil {
			found = index.nameIndex.find(name) // 2 is the second column, not X2
		}
		switch {
		case len(found) == 1:
			positions[i] = found[0]
		case len(found) > 1:
			return nil, fmt.Errorf("%s %s matches columns %d and %d; give the number", option, quote(name), found[0]+1, found[1]+1)
		case err == nil && 1 <= number && number <= len(names):
			positions[i] = number - 1
		default:
			return nil, fmt.Errorf("%s %s matches no column; give a number from 1 to %d or one of %s", option, quote(name), len(names), list(names))
		}
	}
	return positions, nil
}

// duplicate returns the positions of the first value that occurs twice.
func duplicate(values []string) (first, second int, found bool) {
	if slices.IsSorted(values) { // as categories are, which may be too many for a cheap map
		for j := 1; j < len(values); j++ {
			if values[j] == values[j-1] {
				return j - 1, j, true
			}
		}
		return 0, 0, false
	}
	seen := make(map[string]bool, len(values))
	for j, v := range values {
		if seen[v] {
			return slices.Index(values, v), j, true
		}
		seen[v] = true
	}
	return 0, 0, false
}

func setOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[v] = true
	}
	return set
}

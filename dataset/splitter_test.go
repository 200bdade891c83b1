package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/internal/arith"
)

// A forge makes up tables of one length.
type forge struct {
	*rand.Rand
	rows int
}

func newForge(seed, rows int) forge { return forge{rand.New(rand.NewPCG(uint64(seed), 0)), rows} }

func (f forge) values(at func(row int) float64) []float64 {
	values := make([]float64, f.rows)
	for row := range values {
		values[row] = at(row)
	}
	return values
}

// steady returns normal values that change every length rows.
func (f forge) steady(length int) []float64 {
	var value float64
	return f.values(func(row int) float64 {
		if row%length == 0 {
			value = f.NormFloat64()
		}
		return value
	})
}

// around returns values scattered about the centres.
func (f forge) around(centres []float64, spread float64) []float64 {
	return f.values(func(row int) float64 { return centres[row] + spread*f.NormFloat64() })
}

// visits returns a table of six columns whose centres, like its random label,
// change every length rows.
func (f forge) visits(length int, spread float64) *Table {
	t := labelledBySign(f.steady(length))
	for range 6 {
		addNumbers(t, "", f.around(f.steady(length), spread))
	}
	return t
}

// classByClass returns a table of noise, with one class after the other.
func (f forge) classByClass() *Table {
	t := f.visits(1, 0)
	slices.Sort(t.Labels)
	return t
}

// serial numbers the stretches of length rows.
func (f forge) serial(length int) []float64 {
	return f.values(func(row int) float64 { return float64(row / length) })
}

// rising returns the running sum of steps.
func (f forge) rising(step func() float64) []float64 {
	sum := 0.0
	return f.values(func(int) float64 { sum += step(); return sum })
}

func (f forge) shuffled(t *Table) *Table { return t.Pick(f.Perm(f.rows)) }

func labelledBySign(values []float64) *Table {
	t := &Table{Classes: []string{"no", "yes"}}
	for _, value := range values {
		t.Labels = append(t.Labels, arith.OneIf(value > 0))
	}
	return t
}

func withTargets(t *Table, targets []float64) *Table {
	t.Classes, t.Labels, t.Targets = nil, nil, targets
	return t
}

func addNumbers(t *Table, name string, values []float64) *Table {
	if name == "" {
		name = "x" + strconv.Itoa(len(t.Columns))
	}
	t.Columns = append(t.Columns, Column{Name: name, Numbers: values})
	return t
}

func addText(t *Table, name string, codes []float64) *Table {
	c := Column{Name: name, Categories: columnNames(nil, int(slices.Max(codes))+1), Codes: asCodes(codes)}
	t.Columns = append(t.Columns, c)
	return t
}

func asCodes(values []float64) []int32 {
	codes := make([]int32, len(values))
	for row, value := range values {
		codes[row] = int32(value)
	}
	return codes
}

// checkFolds checks what holds of all folds, and returns each row's.
func checkFolds(t *testing.T, table *Table, s *Splitter, folds [][]int) []int {
	t.Helper()
	foldOf := slices.Repeat([]int{noFold}, table.Rows())
	for f, fold := range folds {
		outside := arith.Histogram(table.Labels, len(table.Classes))
		for i, row := range fold {
			if foldOf[row] != noFold || i > 0 && row <= fold[i-1] {
				t.Fatalf("row %d is held out twice or out of order", row)
			}
			if foldOf[row] = f; table.Labels != nil {
				if outside[table.Labels[row]]--; outside[table.Labels[row]] == 0 {
					t.Fatalf("fold %d has all of a class", f)
				}
			}
		}
	}
	foldOfGroup := map[int]int{}
	for row, f := range foldOf {
		if other, ok := foldOfGroup[s.Group(row)]; ok && other != f || s.Group(row) >= table.Rows() {
			t.Fatalf("group %d is parted or out of range", s.Group(row))
		}
		foldOfGroup[s.Group(row)] = f
	}
	return foldOf
}

func TestSplitterFindsRelatedRows(t *testing.T) {
	const random, equal, blocks, same = "at random", "equal rows together", "since the rows come in runs", "rows with the same"
	added := []int{6}
	counted := func(name string, values func(f forge) []float64) func(forge) *Table {
		return func(f forge) *Table { return addNumbers(f.classByClass(), name, values(f)) }
	}
	sortedByKey := func(f forge, key []float64) *Table {
		slices.Sort(key)
		table := labelledBySign(f.around(key, 0.05))
		for range 6 {
			addNumbers(table, "", f.around(key, 0.2))
		}
		return addNumbers(table, "weight", key)
	}
	discrete := func(f forge, length, columns int) *Table {
		table := labelledBySign(f.steady(length))
		for range columns {
			x := f.steady(length)
			addNumbers(table, "", f.values(func(row int) float64 { return math.Round(x[row]) }))
		}
		return table
	}
	for name, c := range map[string]struct {
		make             func(f forge) *Table
		shuffle          bool
		how              string
		together         int // the length of the stretches, before shuffling, that must stay whole
		subjects, clocks []int
	}{
		"noise":           {make: func(f forge) *Table { return f.visits(1, 0) }, how: random},
		"copies":          {make: func(f forge) *Table { return f.visits(10, 0) }, shuffle: true, how: equal, together: 10},
		"discrete copies": {make: func(f forge) *Table { return discrete(f, 10, 10) }, shuffle: true, how: equal, together: 10},
		"chance repeats":  {make: func(f forge) *Table { return discrete(f, 1, 4) }, how: random},
		"copies with a code": {make: func(f forge) *Table { return addText(f.visits(10, 0), "town", f.serial(10)) },
			shuffle: true, how: equal, together: 10},
		"copies but for a counter": {make: func(f forge) *Table { return addNumbers(f.shuffled(f.visits(10, 0)), "", f.serial(1)) }, how: equal},
		"a crowd of zeros": {make: func(f forge) *Table {
			table := f.visits(1, 0)
			for _, c := range table.Columns {
				clear(c.Numbers[:f.rows/3])
			}
			return table
		}, shuffle: true, how: random},

		"subjects": {make: func(f forge) *Table { return addText(f.visits(10, 0.6), "who", f.serial(10)) },
			shuffle: true, how: same, together: 10, subjects: added},
		"numbered subjects in twos": {make: func(f forge) *Table { return addNumbers(f.visits(2, 0.3), "", f.serial(2)) },
			shuffle: true, how: same, together: 2, subjects: added},
		"a few subjects in order": {make: func(f forge) *Table { return addNumbers(f.visits(100, 0.1), "", f.serial(100)) },
			how: same, together: 100, subjects: added},
		"subjects whose label varies": {make: func(f forge) *Table {
			table := addText(f.visits(10, 0.2), "who", f.serial(10))
			table.Labels = f.visits(1, 0).Labels
			return table
		}, shuffle: true, how: same, together: 10, subjects: added},
		"subjects with targets": {make: func(f forge) *Table { return withTargets(addText(f.visits(10, 0.2), "who", f.serial(10)), f.steady(1)) },
			shuffle: true, how: same, together: 10, subjects: added},
		"subjects with a trait": {make: func(f forge) *Table {
			return addNumbers(addText(f.visits(10, 0.1), "who", f.serial(10)), "income", f.serial(10))
		}, shuffle: true, how: `same "who"`, together: 10, subjects: added},
		"subjects by name": {make: func(f forge) *Table { return addNumbers(f.visits(10, 100), "PatientID", f.serial(10)) },
			shuffle: true, how: same, together: 10, subjects: added},
		"subjects among guests": {make: func(f forge) *Table {
			table, who := f.visits(4, 0.1), f.serial(4)
			clear(who[:f.rows/2])
			return addText(table, "who", who)
		}, shuffle: true, how: same, subjects: added},
		"copies under two names": {make: func(f forge) *Table { return addText(f.visits(10, 0), "user", f.serial(5)) },
			shuffle: true, how: same, together: 10, subjects: added},
		"kept subjects": {make: func(f forge) *Table {
			table := addText(f.visits(10, 0.1), "who", f.serial(10))
			table.Columns[6].Kept = true
			return table
		}, shuffle: true, how: same, together: 10},
		"postcodes":           {make: func(f forge) *Table { return addText(f.visits(10, 100), "zip_id", f.serial(10)) }, shuffle: true, how: random},
		"a kind of customers": {make: func(f forge) *Table { return addText(f.visits(10, 100), "customer_kind", f.serial(10)) }, shuffle: true, how: random},
		"a whole measurement": {make: func(f forge) *Table {
			key := f.values(func(int) float64 { return math.Round(10 * f.NormFloat64()) })
			return sortedByKey(f, key)
		}, shuffle: true, how: random},

		"runs":            {make: func(f forge) *Table { return f.visits(10, 0.1) }, how: blocks, together: 10},
		"loose runs":      {make: func(f forge) *Table { return f.visits(5, 0.5) }, how: blocks},
		"a noisy log":     {make: func(f forge) *Table { return f.visits(50, 100) }, how: blocks, together: 50},
		"sorted by class": {make: forge.classByClass, how: random},
		"runs sorted by class": {make: func(f forge) *Table {
			table := f.visits(200, 0.05)
			table.Labels = labelledBySign(f.serial(f.rows / 2)).Labels
			return table
		}, how: blocks, together: 200},
		"sorted by a measurement": {make: func(f forge) *Table { return sortedByKey(f, f.steady(1)) }, how: random},
		"sorted by an even measurement": {make: func(f forge) *Table {
			return sortedByKey(f, f.values(func(int) float64 { return 4*f.Float64() - 2 }))
		}, how: random},

		"counter": {make: counted("", func(f forge) []float64 { return f.serial(1) }), how: random, clocks: added},
		"falling by uneven steps": {make: counted("", func(f forge) []float64 { return f.rising(func() float64 { return -f.Float64() }) }),
			how: random, clocks: added},
		"jittered clock": {make: counted("", func(f forge) []float64 { return f.around(f.serial(1), 1) }), how: random, clocks: added},
		"named clock":    {make: counted("event_time", func(f forge) []float64 { return f.rising(f.ExpFloat64) }), how: random, clocks: added},
		"seconds since 1970": {make: counted("", func(f forge) []float64 {
			seconds := f.rising(f.ExpFloat64)
			return f.values(func(row int) float64 { return 1.7e9 + seconds[row] })
		}), how: random, clocks: added},
		"counter over short classes": {make: func(f forge) *Table {
			table := addNumbers(f.visits(1, 0), "", f.serial(1))
			table.Classes = columnNames(nil, f.rows/8)
			for row := range table.Labels {
				table.Labels[row] = row / 8
			}
			return table
		}, how: random, clocks: added},
		"days": {make: func(f forge) *Table {
			table := addNumbers(f.classByClass(), "when", f.serial(50))
			table.Layout.Dates = []string{"when"}
			return table
		}, how: random, clocks: added},
		"harmless counter": {make: func(f forge) *Table { return addNumbers(f.visits(1, 0), "", f.serial(1)) }, how: random},
		"the only input":   {make: func(f forge) *Table { return addNumbers(labelledBySign(f.serial(f.rows/2)), "", f.serial(1)) }, how: random},
		"trend": {make: func(f forge) *Table {
			return withTargets(addNumbers(f.visits(1, 0), "", f.serial(1)), f.around(f.serial(1), 200))
		}, how: blocks},
		"sorted by target":   {make: func(f forge) *Table { return withTargets(addNumbers(f.visits(1, 0), "", f.serial(1)), f.serial(3)) }, how: random},
		"runs with no label": {make: func(f forge) *Table { return withTargets(f.visits(10, 0.1), nil) }, how: blocks, together: 10},

		"stated groups": {make: func(f forge) *Table {
			table := addNumbers(f.visits(1, 0), "site", f.serial(20))
			table.Groups, table.GroupedBy = asCodes(f.serial(20)), "site"
			return table
		}, shuffle: true, how: `same "site"`, together: 20, subjects: added},
		"copies in no stated group": {make: func(f forge) *Table {
			table := f.visits(10, 0)
			table.Groups = slices.Repeat([]int32{-1}, f.rows)
			return table
		}, how: same, together: 10},
		"one stated group per class": {make: func(f forge) *Table {
			table := labelledBySign(f.serial(f.rows / 2))
			table.Groups = asCodes(f.serial(f.rows / 2))
			return addNumbers(table, "", f.steady(1))
		}, how: "for want of groups"},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range 3 {
				f := newForge(seed, 2000)
				table, place := c.make(f), f.Perm(f.rows)
				if !c.shuffle {
					slices.Sort(place)
				}
				table = table.Pick(place)
				s := NewSplitter(table)
				if !strings.Contains(s.String(), c.how) || !slices.Equal(s.Subjects(), c.subjects) || !slices.Equal(s.Clocks(), c.clocks) {
					t.Fatalf("seed %d: %q, subjects %v, clocks %v; want %q, %v, %v", seed, s, s.Subjects(), s.Clocks(), c.how, c.subjects, c.clocks)
				}
				if !reflect.DeepEqual(s, NewSplitter(table)) {
					t.Fatalf("seed %d: a second splitter differs", seed)
				}
				folds := s.Folds(4, f.Rand)
				foldOfStretch := map[int]int{}
				for row, fold := range checkFolds(t, table, s, folds) {
					stretch := place[row] / max(1, c.together)
					if other, ok := foldOfStretch[stretch]; fold == noFold || ok && other != fold {
						t.Fatalf("seed %d: row %d is in no fold, or apart from its relatives", seed, row)
					}
					foldOfStretch[stretch] = fold
				}
				for _, fold := range folds {
					if len(fold) < f.rows/10 || len(fold) > f.rows*2/5 {
						t.Fatalf("seed %d: a fold has %d of %d rows", seed, len(fold), f.rows)
					}
				}
			}
		})
	}
}

func TestSplitterFoldsAreStratified(t *testing.T) {
	f := newForge(0, 1000)
	classes, targets := f.visits(1, 0), withTargets(f.visits(1, 0), f.steady(1))
	for row := range classes.Labels {
		classes.Labels[row] = arith.OneIf(row%50 == 0)
	}
	for _, table := range []*Table{classes, targets} {
		s := NewSplitter(table)
		folds := s.Folds(5, f.Rand)
		for _, fold := range folds {
			if len(fold) < 198 || len(fold) > 202 {
				t.Errorf("a fold has %d rows, want about 200", len(fold))
			}
			held := table.Pick(fold)
			if rare := count(held.Labels, func(class int) bool { return class == 1 }); table == classes && rare != 4 {
				t.Errorf("a fold has %d rare rows, want 4", rare)
			}
			// At random the share would stray by 0.03, and by more in some fold.
			positive := func(t *Table) float64 {
				return float64(count(t.Targets, func(y float64) bool { return y > 0 })) / float64(t.Rows())
			}
			if math.Abs(positive(held)-positive(table)) > 0.025 {
				t.Errorf("a fold has %.3f positive targets, want %.3f", positive(held), positive(table))
			}
		}
		if reflect.DeepEqual(folds, s.Folds(5, f.Rand)) {
			t.Error("the folds are not random")
		}
	}
}

func TestSplitterHoldsOutTheLatest(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		times  []float64
		groups []int32
		labels []int
		want   []int
	}{
		"in any order":  {times: []float64{8, 1, 2, nan, 4, 9, 5, 6}, want: []int{0, 5}},
		"equal times":   {times: []float64{1, 2, 3, 4, 5, 7, 7, 7}, want: []int{5, 6, 7}},
		"one time":      {times: make([]float64, 8), want: []int{6, 7}},
		"groups":        {times: []float64{1, 2, 3, 4, 5, 6, 7, 8}, groups: []int32{0, 1, 1, 2, 2, 3, 3, 0}, want: []int{5, 6}},
		"a late class":  {times: []float64{1, 2, 3, 4, 5, 6, 7, 8}, labels: []int{0, 0, 0, 0, 0, 0, 1, 1}, want: []int{7}},
		"no known time": {times: slices.Repeat([]float64{nan}, 8)},
	} {
		f := newForge(0, 8)
		table := addNumbers(&Table{Times: c.times, TimedBy: "date", Groups: c.groups, Labels: c.labels}, "", f.steady(1))
		s := NewSplitter(table.Pick([]int{0, 1, 2, 3, 4, 5, 6, 7}))
		if got := s.Folds(4, f.Rand); len(got) != 1 || !slices.Equal(got[0], c.want) || !strings.HasPrefix(s.String(), `the latest by "date"`) {
			t.Errorf("%s: got %v, %q; want %v", name, got, s, c.want)
		}
	}
}

func TestSplitterLimitsChainsOfGroups(t *testing.T) {
	f := newForge(0, 1000)
	table := f.visits(2, 0)
	table.Groups = asCodes(f.values(func(row int) float64 { return float64((row + 1) / 10) }))
	s := NewSplitter(table)
	if !strings.HasPrefix(s.String(), "rows with the same") {
		t.Errorf("got %q, want the stated groups", s)
	}
	for _, fold := range s.Folds(5, f.Rand) {
		if len(fold) < 150 || len(fold) > 250 {
			t.Errorf("a fold has %d rows, want about 200", len(fold))
		}
	}
}

func TestEqualRowsIgnoreTheSpellingOfZeroAndNaN(t *testing.T) {
	if hashCell(0, 0) != hashCell(math.Copysign(0, -1), 0) || hashCell(math.NaN(), 0) != hashCell(-math.NaN(), 0) {
		t.Error("equal cells hash differently")
	}
}

func TestSplitterOnSmallAndOddTables(t *testing.T) {
	for seed := range 600 {
		f := newForge(seed, seed%60)
		table := &Table{Classes: []string{"a", "b", "c", "d"}, Labels: make([]int, f.rows)}
		for row := range table.Labels {
			table.Labels[row] = f.IntN(1 + seed%4)
		}
		gappy := func() []float64 {
			values := [][]float64{f.serial(1 + f.IntN(4)), f.steady(1 + f.IntN(9)), make([]float64, f.rows)}[f.IntN(3)]
			for range f.IntN(2) * f.rows {
				values[f.IntN(f.rows)] = math.NaN()
			}
			return values
		}
		for range f.IntN(4) {
			addNumbers(table, []string{"", "user", "time"}[f.IntN(3)], gappy())
		}
		switch f.IntN(5) {
		case 0:
			slices.Sort(table.Labels)
		case 1:
			withTargets(table, f.steady(3))
		case 2:
			table.Times = gappy()
		case 3:
			table.Groups = asCodes(f.serial(7))
		}
		s := NewSplitter(table)
		checkFolds(t, table, s, s.Folds(2+f.IntN(9), f.Rand))
		if aside := len(s.Subjects()) + len(s.Clocks()); aside > 0 && aside >= len(table.Columns) {
			t.Fatalf("seed %d: no input is left", seed)
		}
	}
}

func BenchmarkSplitter(b *testing.B) {
	for _, size := range [][2]int{{1000, 14}, {30_000, 14}, {1_000_000, 40}, {1000, 2000}} {
		for _, run := range []int{1, 10} {
			b.Run(fmt.Sprintf("%dx%d/run=%d", size[0], size[1], run), func(b *testing.B) {
				f := newForge(0, size[0])
				table := labelledBySign(f.steady(run))
				for j := range size[1] {
					x := f.around(f.steady(run), 0.1)
					if j%2 == 0 { // whole numbers are searched for subjects
						x = f.values(func(row int) float64 { return math.Round(20 * x[row]) })
					}
					addNumbers(table, "", x)
				}
				for b.Loop() {
					NewSplitter(table).Folds(5, f.Rand)
				}
			})
		}
	}
}

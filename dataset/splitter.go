package dataset

import (
	"slices"
	"strings"
)

// A Splitter knows which rows of a table are related, and so must be held out
// together if they are to stand for new rows. It finds equal rows, runs of
// similar rows and the rows of one subject, by the rules in docs/validation.md.
type Splitter struct {
	strata           strata
	times            []float64
	groups           grouping
	subjects, clocks []int
	how              []string
}

// NewSplitter examines a table. The same table always gives the same result.
func NewSplitter(t *Table) *Splitter {
	s := &Splitter{strata: stratify(t), times: t.Times}
	if t.Rows() == 0 {
		return s
	}
	v := newSurvey(t, s.strata)
	s.groups = s.relate(v)
	if t.Times == nil && !slices.Contains(s.groups.spare(s.strata), true) {
		s.groups, s.how = groupingOf(v.blocks()), []string{inBlocks + ", for want of groups to spare"}
		if s.groups.count() == t.Rows() {
			s.how = nil
		}
	}
	if v.classesFollowOrder() {
		s.clocks = s.setAside(t, v.counters)
	}
	return s
}

const inBlocks = "in blocks of neighbouring rows"

// relate groups the rows, and notes how it did so.
func (s *Splitter) relate(v *survey) grouping {
	links := newLinks(v.rows)
	var subjects []int
	if v.Times != nil {
		s.how = append(s.how, "the latest by "+quote(v.TimedBy))
	}
	sameValue := func(name string) { s.how = append(s.how, "rows with the same "+quote(name)+" together") }
	switch {
	case v.Groups != nil:
		links.join(firstWithValue(&Column{Codes: v.Groups}))
		sameValue(v.GroupedBy)
		if j := slices.IndexFunc(v.Columns, func(c Column) bool { return c.Name == v.GroupedBy }); j >= 0 {
			subjects = []int{j}
		}
	case v.Times == nil:
		if subjects = v.findSubjects(); subjects != nil {
			for _, j := range subjects {
				links.join(withoutCrowds(firstWithValue(&v.Columns[j])))
			}
			sameValue(v.Columns[subjects[0]].Name)
		} else if v.hasRuns() {
			links.join(v.blocks())
			s.how = append(s.how, inBlocks+", since the rows come in runs")
		}
	}
	s.subjects = s.setAside(v.Table, subjects)
	grouped := slices.ContainsFunc(links, func(parent int32) bool { return parent >= 0 })
	if links.join(v.equalRows(slices.Concat(subjects, v.counters))) && !grouped {
		s.how = append(s.how, "equal rows together")
	}
	return groupingOf(links.roots())
}

// setAside returns, in ascending order, those of the columns that the learner
// can do without: none that is kept or set aside already, and never the last.
func (s *Splitter) setAside(t *Table, columns []int) (aside []int) {
	for _, j := range columns {
		if left := len(t.Columns) - len(s.subjects) - len(aside); left > 1 && !t.Columns[j].Kept && !slices.Contains(s.subjects, j) {
			aside = append(aside, j)
		}
	}
	slices.Sort(aside)
	return aside
}

// Group returns a number, below the table's rows, that a row shares with the
// rows that are held out with it.
func (s *Splitter) Group(row int) int { return int(s.groups.of[row]) }

// Groups returns the number of groups.
func (s *Splitter) Groups() int { return int(slices.Max(s.groups.of)) + 1 }

// Subjects returns the columns that name subjects, and are not to be learned from.
func (s *Splitter) Subjects() []int { return slices.Clone(s.subjects) }

// Clocks returns the counters and clocks that merely follow the order in which
// the classes were recorded. Their rise is not to be learned from.
func (s *Splitter) Clocks() []int { return slices.Clone(s.clocks) }

// String says in a short phrase how rows are held out.
func (s *Splitter) String() string {
	if s.how == nil {
		return "at random"
	}
	return strings.Join(s.how, ", ")
}

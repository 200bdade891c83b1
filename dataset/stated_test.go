package dataset

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/internal/arith"
)

const visits = `who,step,day,x,y
1,1,1970-01-02,0.5,a
7,2,1970-01-03,1.5,b
1.0,,,2.5,a
,4,1970-01-01,3.5,b
`

func TestGroupAndTime(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Group: "who"}, "who[0 1 0 -1] [] step day x"},
		{Options{Group: "1", Keep: []string{"who"}}, "who[0 1 0 -1] [] who! step day x"},
		{Options{Time: "step"}, "[] step[1 2 NaN 4] who day x"},
		{Options{Time: "step", Keep: []string{"step"}}, "[] step[1 2 NaN 4] who step! day x"},
		{Options{Time: "day"}, "[] day[86400 172800 NaN 0] who step day x"},
		{Options{Time: "day", Ignore: []string{"day"}}, "[] day[86400 172800 NaN 0] who step x"},
		{Options{Time: "day", Group: "day"}, "day[1 2 -1 0] day[86400 172800 NaN 0] who step x"},
	} {
		table := mustRead(t, visits, c.options)
		got := fmt.Sprintf("%s%v %s%v", table.GroupedBy, table.Groups, table.TimedBy, table.Times)
		for _, column := range table.Columns {
			got += " " + column.Name + strings.Repeat("!", arith.OneIf(column.Kept))
		}
		if err := table.Validate(); got != c.want || err != nil {
			t.Errorf("got %s and error %v, want %s", got, err, c.want)
		}
	}
}

func TestGroupsHaveNoLimit(t *testing.T) {
	const n = 2 * MaxMapCategories
	table := mustRead(t, cellsOf(series(n, "P%05d")...), Options{Group: "v", Unlabelled: true})
	if last := table.Groups[n-1]; last != n-1 {
		t.Errorf("the last row is in group %d", last)
	}
}

func TestGroupAndTimeErrors(t *testing.T) {
	for want, c := range map[string]struct {
		text    string
		options Options
	}{
		"both the label and in Options.Group": {visits, Options{Group: "y"}},
		"both the label and in Options.Time":  {visits, Options{Time: "x", Label: "x"}},
		"and in Options.Categories":           {visits, Options{Time: "step", Categories: []string{"step"}}},
		`Options.Group "z" matches no column`: {visits, Options{Group: "z"}},
		`line 2, column "colour": "red"`:      {plain, Options{Time: "colour"}},
		"Options.Time: no date shows":         {cellsOf("01/02/2024", "03/04/2024"), Options{Time: "v"}},
		"Options.Time: it has no values":      {cellsOf("None", ""), Options{Time: "v"}},
		"Options.Group: it has no values":     {cellsOf("NA", ""), Options{Group: "v"}},
	} {
		_, err := Read(strings.NewReader(c.text), c.options)
		wantError(t, err, want)
	}
}

func TestStatedTimeIsAClockOnlyIfClassesFollowIt(t *testing.T) {
	for clocks, class := range []func(i int) int{func(i int) int { return i * i / 7 % 2 }, func(i int) int { return i / 100 }} {
		text := lines("at,x,y", 200, func(i int) string { return fmt.Sprintf("2024-01-01 %02d:%02d,%d.5,%d", i/60, i%60, i*37%101, class(i)) })
		if got := NewSplitter(mustRead(t, text, Options{Time: "at"})).Clocks(); len(got) != clocks {
			t.Errorf("got clocks %v, want %d", got, clocks)
		}
	}
}

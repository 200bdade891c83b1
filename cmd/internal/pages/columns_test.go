package pages

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/dataset"
)

func TestColumnsSection(t *testing.T) {
	for want, label := range map[string]func(y float64) any{
		"predicted y":              func(y float64) any { return y },
		"chance of true (%)":       func(y float64) any { return y > 3.5 },
		"chance of each class (%)": func(y float64) any { return fmt.Sprint("class", int(y)) },
	} {
		text, rng := "<i>size,place,idle,y\n", rand.New(rand.NewPCG(1, 0))
		for range 300 {
			size, place := 4*rng.Float64(), rng.IntN(2)
			cell := fmt.Sprint(size)
			if rng.IntN(20) == 0 {
				cell = "NA"
			}
			text += fmt.Sprintf("%s,%s,1,%v\n", cell, []string{"<b>town", "beach"}[place], label(size+2*float64(place)))
		}
		table, err := dataset.Read(strings.NewReader(text), dataset.Options{Keep: []string{"idle"}})
		if err != nil {
			t.Fatal(err)
		}
		m, err := pith.Fit(context.Background(), table, pith.Options{Quick: true, Estimate: true})
		if err != nil {
			t.Fatal(err)
		}
		var html strings.Builder
		if err := (report.Page{Sections: columnsSection(m, table)}).Write(&html); err != nil {
			t.Fatal(err)
		}
		wants := []string{want, "&lt;i&gt;size", "&lt;b&gt;town", Share(float64(m.Training().Importance[0].Share)), "Of the 3 columns, 1 made no", `class="line"`}
		if len(m.Classes()) <= 2 {
			wants = append(wants, "if missing")
		} else if lines := strings.Count(html.String(), `class="dots"`); lines != 4 {
			t.Errorf("%d classes have %d lines", len(m.Classes()), lines)
		}
		for _, part := range wants {
			if !strings.Contains(html.String(), part) {
				t.Errorf("the page of %q lacks %q", want, part)
			}
		}
		if got := len(columnsSection(m, nil)); got != 1 {
			t.Errorf("without a table there are %d sections", got)
		}
	}
}

func TestLeadingSumsTheRest(t *testing.T) {
	names, shares := Leading(slices.Repeat([]pith.Importance{{Column: "x", Share: 0.0625}}, 16))
	if len(names) != 11 || names[9] != "x" || names[10] != "(6 more)" || shares[10] != 0.375 {
		t.Errorf("got %v and %v", names, shares)
	}
}

func TestPositionsOfDatesAndTimes(t *testing.T) {
	const day, newYear = 86_400, 1_704_067_200 // 2024
	layout := dataset.Layout{Dates: []string{"date"}, Times: []string{"time"}}
	for _, c := range []struct {
		column      string
		first, last float64
		want        string
	}{
		{"size", 1, 2, "size [1.0 2.0]"},
		{"time", 1800, 7200, "hour of the day [0.5 2.0]"},
		{"date", newYear + 3600, newYear + day, "hours from the start of 2024-01-01 [1.0 24.0]"},
		{"date", newYear, newYear + 30*day, "days from the start of 2024-01-01 [0.0 30.0]"},
		{"date", 0, newYear, "year [1970.0 2024.0]"},
	} {
		label, x := positions(layout, c.column, []pith.Effect{{Number: c.first}, {Number: c.last}})
		if got := fmt.Sprintf("%s %.1f", label, x); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

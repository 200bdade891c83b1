package report

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func render(t *testing.T, p Page) string {
	t.Helper()
	var html strings.Builder
	if err := p.Write(&html); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

// everything returns a page with each kind of figure, with s as all of its text.
func everything(s string, g Grid, values func() []float64, counts func() []int) Page {
	m := Map{
		Title: s, Facts: []Fact{{s, s, s}}, Grid: g,
		UMatrix: values(), Hits: counts(), Labels: counts(), Classes: []string{s, s}, Clusters: counts(),
		Planes: []Plane{{Name: s, Values: values()}, {Name: s, Values: values(), Categories: []string{s}, Commonest: counts()}}, PointClasses: counts(),
	}
	for _, v := range values() {
		m.Points = append(m.Points, [2]float64{v, -v})
	}
	p := m.Page()
	p.Text = s
	p.Sections = append(p.Sections, Section{Heading: s, Text: s, SharedY: g.Toroidal, Figures: []Figure{
		LineChart{s, s, s, false, g.Hexagonal, []Series{{s, values(), values(), values(), values(), false}, {Y: values()}}},
		LineChart{s, s, s, true, false, []Series{{s, values(), values(), values(), values(), true}}},
		BarChart{s, s, s, values()},
		Table{s, []string{s}, [][]string{{s, s}, nil}, s, true},
		Confusion{s, []string{s, s, s}, [][]int{counts(), counts()}},
	}})
	return p
}

func TestPageIsEscapedAndSelfContained(t *testing.T) {
	html := render(t, everything(`"><script>`, Grid{Width: 2, Height: 1},
		func() []float64 { return []float64{1, 2} }, func() []int { return []int{0, 1} }))
	if found := regexp.MustCompile(`<script|src=|href=|url\(|@import|http`).FindString(html); found != "" {
		t.Errorf("the page contains %s", found)
	}
	if !strings.Contains(html, "<h1>&#34;&gt;&lt;script&gt;</h1>") {
		t.Error("the title is missing")
	}
	if n := strings.Count(html, "<figure"); n != 12 {
		t.Errorf("got %d figures, want 12", n)
	}
}

func TestAwkwardDataIsDrawnInBounds(t *testing.T) {
	awkward := []float64{0, 1, -1, 0.1, 1 + 1e-15, 1 + 1e-9, 1e4, 1e299, 5e-324, math.MaxFloat64, math.Inf(-1), math.NaN()}
	rng := rand.New(rand.NewPCG(1, 2))
	values := func() (s []float64) {
		for range rng.IntN(5) {
			s = append(s, awkward[rng.IntN(len(awkward))])
		}
		return s
	}
	counts := func() (s []int) {
		for range rng.IntN(5) {
			s = append(s, rng.IntN(5)-1)
		}
		return s
	}
	geometry, coordinate := regexp.MustCompile(` (d|transform)="[^"]*"`), regexp.MustCompile(`-?[0-9.]+`)
	for trial := range 200 {
		g := Grid{rng.IntN(4), rng.IntN(4), rng.IntN(2) == 0, rng.IntN(2) == 0}
		html := render(t, everything("x", g, values, counts))
		for _, bad := range []string{"NaN", "Inf", "ZgotmplZ"} {
			if strings.Contains(html, bad) {
				t.Fatalf("trial %d: the page contains %s", trial, bad)
			}
		}
		for _, attribute := range geometry.FindAllString(html, -1) {
			for _, text := range coordinate.FindAllString(attribute, -1) {
				if v, _ := strconv.ParseFloat(text, 64); v < -90 || v > 760 {
					t.Fatalf("trial %d: out of bounds:%s", trial, attribute)
				}
			}
		}
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := (Page{}).Write(w); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", err, io.ErrClosedPipe)
	}
}

func TestLineBreaksAtMissingValues(t *testing.T) {
	s := Series{X: []float64{4, 3, 2, 1, 0}, Y: []float64{9, math.NaN(), 7, 6, 5}, Low: []float64{8}}
	want := [][]sample{{{1, 6, 6, 6}, {2, 7, 7, 7}}, {{4, 9, 8, 9}}}
	if got := s.runs(true); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSharedY(t *testing.T) {
	low, high := LineChart{Series: []Series{{Y: []float64{0, 1}}}}, LineChart{Series: []Series{{Y: []float64{5, 9}}}}
	for _, shared := range []bool{false, true} {
		s := Section{Figures: []Figure{low, high}, SharedY: shared}
		if same := slices.Equal(low.panel(s).Drawing.Labels, high.panel(s).Drawing.Labels); same != shared {
			t.Errorf("SharedY is %t, but equal ticks is %t", shared, same)
		}
	}
}

func TestConfusionKeepsTheMostConfusedClasses(t *testing.T) {
	c := Confusion{Classes: make([]string, 100), Counts: make([][]int, 100)}
	c.Counts[99] = make([]int, 100)
	c.Counts[99][70] = 5
	rows := c.panel(Section{}).Table.Rows
	if len(rows) != maxClasses || rows[maxClasses-1][maxClasses-1].Text != "5" {
		t.Errorf("got %d rows, ending in %v", len(rows), rows[len(rows)-1])
	}
}

package report

import (
	"slices"
	"testing"
)

func TestBordersRunBetweenClusters(t *testing.T) {
	for hexagonal, want := range map[bool]string{false: "M1 -1.5v3M-1 1.5h2", true: "M1 -1v2M0 2l1-1"} {
		if got := borders(Grid{Width: 2, Height: 2, Hexagonal: hexagonal}, []int{0, 1, 1, 1}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryPlaneIsOutlined(t *testing.T) {
	m := Map{Grid: Grid{Width: 2, Height: 1}, Clusters: []int{0, 1}, Planes: []Plane{{Values: []float64{0, 1}}, {Commonest: []int{0, 1}}}}
	for i, figure := range m.planes().Figures {
		if !slices.ContainsFunc(figure.panel(Section{}).Drawing.Paths, func(p path) bool { return p.Class == "border" }) {
			t.Errorf("plane %d has no border", i)
		}
	}
}

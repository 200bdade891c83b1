package pith

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Segment describes the training rows of one of a map's clusters.
type Segment struct {
	Rows int `json:"rows"`
	// LabelShares has the share of each of the map's classes among the rows that have a label, if any has.
	LabelShares []float64 `json:"label_shares,omitempty"`
	// Traits are the few columns that set the rows apart, the most telling first.
	// Fewer than five rows have none, since those would give the rows away.
	Traits []Trait `json:"traits,omitempty"`
}

// A Trait tells how a segment differs from the other rows in one column. Missing values are left
// out, and a large segment is judged by a sample. Dates are seconds since 1970.
type Trait struct {
	Column   string `json:"column"`
	Category string `json:"category,omitempty"` // in a column of text, the one that differs most

	// Contrast is from -1 to 1: the chance that a row of the segment has a greater value than
	// another row, less the chance that it has a smaller. Having the category counts as greater.
	Contrast float64 `json:"contrast"`

	Typical float64 `json:"typical"` // the segment's median, or its share of the category
	Others  float64 `json:"others"`  // the same for the other rows

	// The middle half of the segment's numbers lie from Low to High.
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
}

const (
	mostTraits     = 4
	leastContrast  = 0.2
	leastDescribed = 5   // rows
	segmentSample  = 500 // rows, which give a share to within about 0.02
)

// telling reports whether the contrast is clear, and shows in the typical values.
func (t Trait) telling() bool {
	return math.Abs(t.Contrast) >= leastContrast && (t.Category != "" || t.Low != t.Others || t.High != t.Others)
}

// describeSegments takes the table's rows in each cluster.
func describeSegments(e *kernels.Engine, t *dataset.Table, members [][]int) []Segment {
	samples := make([]weightedRows, len(members))
	for k, rows := range members {
		sample := tensor.Elements(rows, tensor.Sample(len(rows), segmentSample))
		samples[k] = weightedRows{sample, float64(len(rows)) / float64(max(len(sample), 1))}
	}
	byColumn := make([][]Trait, len(t.Columns))
	e.Each(len(t.Columns), func(j, _ int) { byColumn[j] = columnTraits(&t.Columns[j], samples) })

	segments := make([]Segment, len(members))
	for k, rows := range members {
		var traits []Trait
		for _, column := range byColumn {
			if column[k].telling() {
				traits = append(traits, column[k])
			}
		}
		slices.SortStableFunc(traits, func(a, b Trait) int { return cmp.Compare(math.Abs(b.Contrast), math.Abs(a.Contrast)) })
		segments[k] = Segment{len(rows), labelShares(t, rows), slices.Clone(traits[:min(len(traits), mostTraits)])}
	}
	return segments
}

func labelShares(t *dataset.Table, rows []int) []float64 {
	labels := slices.DeleteFunc(tensor.Elements(t.Labels, rows), func(label int) bool { return label < 0 })
	if len(labels) == 0 {
		return nil
	}
	shares := make([]float64, len(t.Classes))
	for _, label := range labels {
		shares[label]++
	}
	for class := range shares {
		shares[class] /= float64(len(labels))
	}
	return shares
}

// weightedRows are a sample of a segment, in which each row stands for weight rows.
type weightedRows struct {
	rows   []int
	weight float64
}

// columnTraits returns the trait of each segment in a column, or the zero Trait where there are too few values.
func columnTraits(c *dataset.Column, samples []weightedRows) []Trait {
	parts := make([]distribution, len(samples))
	for k, sample := range samples {
		parts[k] = distributionOf(c, sample)
	}
	all, traits := pool(parts), make([]Trait, len(samples))
	for k, part := range parts {
		if math.Round(min(part.total(), all.total()-part.total())) < leastDescribed {
			continue
		}
		t := &traits[k]
		if c.Codes == nil {
			*t = numberTrait(part, all)
		} else {
			*t = categoryTrait(part, all, c.Categories)
		}
		t.Column, t.Contrast = c.Name, min(max(t.Contrast, -1), 1)
	}
	return traits
}

func numberTrait(part, all distribution) Trait {
	t, others := Trait{Typical: part.quantile(0.5), Low: part.quantile(0.25), High: part.quantile(0.75)}, all.total()-part.total()
	median := sort.Search(len(all)-1, func(j int) bool { return all[j].upTo-part.atMost(all[j].value) >= others/2 })
	t.Others = all[median].value
	j := 0
	for i, step := range part { // Pairs within the segment cancel out, so all rows can stand for the others.
		j = all.seek(j, step.value)
		below, above := all.before(j), all.total()-all[j].upTo
		t.Contrast += part.rows(i) / part.total() * (below - above) / others
	}
	return t
}

// categoryTrait prefers what a segment has to what it lacks, which is harder to name it by.
func categoryTrait(part, all distribution, categories []string) (best Trait) {
	const lackWeight = 0.5
	worth := func(t Trait) float64 { return max(t.Contrast, -lackWeight*t.Contrast) }
	for j, step := range all {
		rows := part.atMost(step.value) - part.atMost(step.value-1)
		t := Trait{Category: categories[int(step.value)], Typical: rows / part.total()}
		t.Others = min(max((all.rows(j)-rows)/(all.total()-part.total()), 0), 1)
		if t.Contrast = t.Typical - t.Others; worth(t) > worth(best) {
			best = t
		}
	}
	return best
}

// validateSegments checks those of a file, which has none if an early release wrote it.
func (s *MapSummary) validateSegments() error {
	if len(s.Segments) > 0 && len(s.Segments) != slices.Max(s.Clusters)+1 {
		return errors.New("its segments do not fit its clusters")
	}
	for _, segment := range s.Segments {
		if shares := segment.LabelShares; segment.Rows < 0 || len(shares) > 0 && (len(shares) != len(s.Classes) || slices.Min(shares) < 0 || slices.Max(shares) > 1) {
			return errors.New("a segment has impossible rows or shares")
		}
	}
	return nil
}

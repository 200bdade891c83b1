package pith

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A MapSummary tells how the training rows lie on a map. Hits, Clusters and Labels have an element per unit.
type MapSummary struct {
	QuantizationError float64 `json:"quantization_error"` // see [som.Survey]; in standard deviations
	TopographicError  float64 `json:"topographic_error"`
	Hits              []int   `json:"hits"`
	Clusters          []int   `json:"clusters"` // numbered from 0

	// If the table had a label, Labels has each unit's commonest class, as an
	// index into Classes. A unit that won no labelled rows has that of the nearest unit that did.
	Classes []string `json:"classes,omitempty"`
	Labels  []int    `json:"labels,omitempty"`

	// Segments describes each cluster. A map from a file of format version 1 has none.
	Segments []Segment `json:"segments,omitempty"`
}

// Summary returns a copy of the map's summary.
func (m *Map) Summary() MapSummary {
	s := m.summary
	s.Hits, s.Clusters, s.Classes, s.Labels = slices.Clone(s.Hits), slices.Clone(s.Clusters), slices.Clone(s.Classes), slices.Clone(s.Labels)
	s.Segments = slices.Clone(s.Segments)
	for k, segment := range s.Segments {
		s.Segments[k].LabelShares, s.Segments[k].Traits = slices.Clone(segment.LabelShares), slices.Clone(segment.Traits)
	}
	return s
}

// spreadLabels gives each unit that has no label that of the nearest unit that has.
func spreadLabels(labels []int, codebook tensor.Matrix) error {
	var labelled []int
	for u, label := range labels {
		if label >= 0 {
			labelled = append(labelled, u)
		}
	}
	donors, err := som.New(som.Grid{Width: len(labelled), Height: 1}, codebook.Pick(labelled))
	for u, label := range labels {
		if err == nil && label < 0 {
			donor, _ := donors.Best(codebook.Row(u))
			labels[u] = labels[labelled[donor]]
		}
	}
	return err
}

// summarize takes the rows of the table that were surveyed, in the survey's order.
func summarize(e *kernels.Engine, t *dataset.Table, rows []int, fitted *som.Map, survey *som.Survey, clusters int) (MapSummary, error) {
	summary := MapSummary{
		QuantizationError: survey.QuantizationError, TopographicError: survey.TopographicError,
		Hits: survey.Hits, Clusters: fitted.Clusters(clusters, survey.Hits),
	}
	members := make([][]int, slices.Max(summary.Clusters)+1)
	for i, unit := range survey.Winners {
		cluster := summary.Clusters[unit]
		members[cluster] = append(members[cluster], rows[i])
	}
	summary.Segments = describeSegments(e, t, members)

	labels := tensor.Elements(t.Labels, rows)
	if len(labels) == 0 || slices.Max(labels) < 0 {
		return summary, nil
	}
	summary.Classes, summary.Labels = slices.Clone(t.Classes), survey.Majority(labels)
	return summary, spreadLabels(summary.Labels, fitted.Codebook())
}

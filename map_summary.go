package pith

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A MapSummary tells how the training rows lie on a map. Its slices have an element per unit.
type MapSummary struct {
	QuantizationError float64 `json:"quantization_error"` // see [som.Survey]; in standard deviations
	TopographicError  float64 `json:"topographic_error"`
	Hits              []int   `json:"hits"`
	Clusters          []int   `json:"clusters"` // numbered from 0

	// If the table had a label, Labels has each unit's commonest class, as an
	// index into Classes. A unit that won no rows has that of the nearest unit that did.
	Classes []string `json:"classes,omitempty"`
	Labels  []int    `json:"labels,omitempty"`
}

// Summary returns a copy of the map's summary.
func (m *Map) Summary() MapSummary {
	s := m.summary
	s.Hits, s.Clusters, s.Classes, s.Labels = slices.Clone(s.Hits), slices.Clone(s.Clusters), slices.Clone(s.Classes), slices.Clone(s.Labels)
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

// summarize takes the labels of the rows that were surveyed.
func summarize(t *dataset.Table, labels []int, fitted *som.Map, survey *som.Survey, clusters int) (MapSummary, error) {
	summary := MapSummary{
		QuantizationError: survey.QuantizationError, TopographicError: survey.TopographicError,
		Hits: survey.Hits, Clusters: fitted.Clusters(clusters, survey.Hits),
	}
	if t.Labels != nil {
		summary.Classes, summary.Labels = slices.Clone(t.Classes), survey.Majority(labels)
		if err := spreadLabels(summary.Labels, fitted.Codebook()); err != nil {
			return summary, err
		}
	}
	return summary, nil
}

package pith

import "github.com/pith/pith/internal/program"

// Program lists what the map computes, for the exports to print. It is for the pith command.
func (m *Map) Program() (*program.Map, error) {
	s := m.Summary()
	return program.NewMap(m.encoding, m.som, program.Legend{Hits: s.Hits, Clusters: s.Clusters, Labels: s.Labels, Classes: s.Classes}, m.detector)
}

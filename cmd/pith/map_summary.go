package main

import (
	"fmt"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
)

// printSegments describes each cluster, after an empty line.
func printSegments(c *cli.Call, m *pith.Map) {
	if tables := pages.Segments(m); tables != nil {
		fmt.Fprintln(c.Stdout)
		pages.PrintTables(c.Stdout, tables)
	}
}

func mapSummary(m *pith.Map) [][]string {
	g, s := m.SOM().Grid(), m.Summary()
	layout := fmt.Sprintf("%dx%d rectangular", g.Width, g.Height)
	if g.Hex {
		layout = fmt.Sprintf("%dx%d hexagonal", g.Width, g.Height)
	}
	if g.Torus {
		layout += " torus"
	}
	return append(sensorSummary(m.Sensor()), [][]string{
		{"grid", layout},
		{"quantization error", fmt.Sprintf("%.4f", s.QuantizationError)},
		{"topographic error", fmt.Sprintf("%.4f", s.TopographicError)},
		{"clusters", fmt.Sprint(slices.Max(s.Clusters) + 1)},
	}...)
}

// describeMap returns what -json prints for a map.
func describeMap(m *pith.Map) any {
	g := m.SOM().Grid()
	cost, _ := integerCost(m.Integer())
	return struct {
		Kind       string   `json:"kind"`
		Grid       som.Grid `json:"grid"`
		Parameters int      `json:"parameters"`
		pith.MapSummary
		*pith.Cost                    // of the integer form, if it has one
		Alarm      *pith.Alarm        `json:"alarm,omitempty"`
		Columns    []dataset.Field    `json:"columns"`
		Sensor     *sensorDescription `json:"sensor,omitempty"`
	}{"map", g, g.Units() * m.Encoding().Width(), m.Summary(), cost, alarmOf(m), m.Columns().Fields, describeSensor(m.Sensor())}
}

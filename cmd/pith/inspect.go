package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/net"
)

var inspectCommand = cli.Command{
	Name: "inspect", Operands: []string{"MODEL"},
	Summary:  "Show the columns and layers of a model, or the grid of a map",
	Example:  "pith inspect iris.pith",
	Everyday: []string{"json"},
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		asJSON := cli.JSON(flags)
		return func(c *cli.Call) error { return inspect(c, *asJSON) }
	},
}

func inspect(c *cli.Call, asJSON bool) error {
	model, som, err := readModelOrMap(c, c.Operands[0])
	switch {
	case err != nil:
		return err
	case som != nil && asJSON:
		return c.PrintJSON(describeMap(som))
	case som != nil:
		cli.PrintTable(c.Stdout, slices.Concat(mapSummary(som), alarmSummary(som), costSummary(integerCost(som.Integer()))))
		printSegments(c, som)
		printColumns(c, som.Columns(), nil)
		return nil
	}

	d := describeModel(model)
	if d.Cost, err = integerCost(model.Integer()); asJSON {
		return c.PrintJSON(d)
	}
	summary := append(trainingSummary(model), []string{"label", cmp.Or(d.Label, "(no column)")})
	if !model.Numeric() {
		summary = append(summary, []string{"classes", list(d.Classes)})
	}
	cli.PrintTable(c.Stdout, append(summary, costSummary(d.Cost, err)...))
	layers := [][]string{{"layer", "kind", "neurons", "active", "information (nats)"}}
	for i, l := range d.Layers {
		row := []string{fmt.Sprint(i + 1), string(l.Kind), fmt.Sprint(l.Neurons)}
		if l.LayerFiring != nil {
			row = append(row, fmt.Sprint(l.Active), fmt.Sprintf("%.3f", l.Information))
		}
		layers = append(layers, row)
	}
	fmt.Fprintln(c.Stdout)
	cli.PrintTable(c.Stdout, layers)
	printColumns(c, model.Columns(), d.Importance)
	return nil
}

// printColumns prints the columns in the order of a row, with their importance if that is known.
func printColumns(c *cli.Call, schema dataset.Schema, importance []pith.Importance) {
	shares := map[string]float64{}
	for _, column := range importance {
		shares[column.Column] = float64(column.Share)
	}
	rows := [][]string{{"column", "importance", "holds"}}
	for _, field := range schema.Fields {
		holds := "numbers"
		switch {
		case field.Unused:
			holds = "names of subjects, which are not read"
		case len(field.Categories) > 0:
			holds = fmt.Sprintf("%d categories: %s", len(field.Categories), list(field.Categories))
		case slices.Contains(schema.Layout.Dates, field.Name):
			holds = "dates"
		case slices.Contains(schema.Layout.Times, field.Name):
			holds = "times of day"
		}
		rows = append(rows, []string{field.Name, pages.Share(shares[field.Name]), holds})
	}
	if len(importance) == 0 {
		for i, row := range rows {
			rows[i] = slices.Delete(row, 1, 2)
		}
	}
	fmt.Fprintln(c.Stdout)
	cli.PrintTable(c.Stdout, rows)
}

// list spells the first few of some names.
func list(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// modelDescription is what -json prints for a model.
type modelDescription struct {
	Kind       string      `json:"kind"`
	Method     pith.Method `json:"method"`
	Rows       int         `json:"rows"`
	Parameters int         `json:"parameters"`
	estimateDescription
	*pith.Cost                    // of the integer form, if it has one
	Budget     int                `json:"budget,omitempty"`
	Compaction *pith.Compaction   `json:"compaction,omitempty"`
	Label      string             `json:"label"`
	Classes    []string           `json:"classes,omitempty"`
	Columns    []dataset.Field    `json:"columns"`
	Sensor     *sensorDescription `json:"sensor,omitempty"`
	Importance []pith.Importance  `json:"importance,omitempty"`
	Layers     []layerDescription `json:"layers"`
}

type layerDescription struct {
	Kind    net.Kind `json:"kind"`
	Inputs  int      `json:"inputs"`
	Neurons int      `json:"neurons"`
	*pith.LayerFiring
}

func describeModel(m *pith.Model) modelDescription {
	t, n, schema := m.Training(), m.Network(), m.Columns()
	d := modelDescription{
		Kind: "classifier", Method: t.Method, Rows: t.Rows, Parameters: m.Parameters(), estimateDescription: describeEstimate(m), Compaction: t.Compaction, Budget: t.Budget,
		Label: schema.Label, Classes: m.Classes(), Columns: schema.Fields, Importance: t.Importance, Sensor: describeSensor(m.Sensor()),
	}
	if m.Numeric() {
		d.Kind = "regressor"
	}
	for i, l := range n {
		d.Layers = append(d.Layers, layerDescription{Kind: l.Kind(), Inputs: l.Inputs(), Neurons: l.Neurons()})
		if i < len(t.Layers) {
			d.Layers[i].LayerFiring = &t.Layers[i]
		}
	}
	return d
}

package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/dataset"
)

const noAlarmNotice = "this map is of version 1, and has no anomaly scores: train it again, or give it normal rows with pith update"

// alarmSummary returns the line that describes a map's alarm, if it has one.
func alarmSummary(m *pith.Map) [][]string {
	a, found := m.Alarm()
	if !found {
		return nil
	}
	schema := m.Encoding().Schema()
	if !slices.ContainsFunc(schema.Fields, func(f dataset.Field) bool { return !slices.Contains(schema.Layout.Dates, f.Name) }) {
		return [][]string{{"anomaly threshold", "none: all columns are dates, which are never unusual"}}
	}
	text := fmt.Sprintf("%.4g, for %.3g%% of false alarms, from %d held-out %ss", a.Threshold, 100*a.FalseAlarms, a.HeldOutRows, pages.Example(m.Sensor()))
	if float64(a.HeldOutRows+1)*a.FalseAlarms < 1 {
		text += fmt.Sprintf(", which are too few: expect about %.3g%%", 100/float64(a.HeldOutRows+1))
	}
	return [][]string{{"anomaly threshold", text}}
}

// alarmOf returns nil for a map that has none.
func alarmOf(m *pith.Map) *pith.Alarm {
	if a, found := m.Alarm(); found {
		return &a
	}
	return nil
}

// appendAlarm appends the cells anomaly_score, anomalous and unusual_columns.
func appendAlarm(dst []byte, p pith.Place) []byte {
	if dst = cli.AppendFloat32(dst, float32(p.AnomalyScore)); !p.Anomalous {
		return append(dst, ",0,"...)
	}
	columns := slices.DeleteFunc(p.Unusual[:], func(name string) bool { return name == "" })
	return cli.AppendCell(append(dst, ",1,"...), strings.Join(columns, "; "))
}

func evalMap(c *cli.Call, m *pith.Map, marker pith.Marker, integer, asJSON bool) error {
	evaluate, evaluateFiles := m.EvaluateCSV, m.EvaluateFiles
	if integer {
		whole, err := m.Integer()
		if err != nil {
			return err
		}
		evaluate, evaluateFiles = whole.EvaluateCSV, whole.EvaluateFiles
	}
	var d pith.Detection
	err := readLabelled(c, m.Sensor(), func(r io.Reader) (notices []string, err error) {
		d, notices, err = evaluate(context.Background(), r, marker)
		return notices, err
	}, func(paths []string) (notices []string, err error) {
		d, notices, err = evaluateFiles(context.Background(), marker, paths...)
		return notices, err
	})
	if err != nil {
		return err
	}
	_, alarmed := m.Alarm()
	if !alarmed {
		c.Notify(noAlarmNotice, "the AUC is that of the distances")
	}
	share := func(part, whole int) *float64 {
		if !alarmed {
			return nil
		}
		return finite(float64(part) / float64(whole))
	}
	flagged, found, falseAlarms := share(d.Found+d.FalseAlarms, d.Rows), share(d.Found, d.Anomalies), share(d.FalseAlarms, d.Rows-d.Anomalies)
	if asJSON {
		return c.PrintJSON(map[string]any{
			"rows": d.Rows, "anomalies": d.Anomalies, "auc": finite(d.AUC), "flagged": flagged, "recall": found, "false_alarms": falseAlarms,
		})
	}
	rows := pages.Example(m.Sensor()) + "s"
	lines := [][]string{{rows, fmt.Sprintf("%d, of which %d are anomalies", d.Rows, d.Anomalies)}}
	if !math.IsNaN(d.AUC) {
		lines = append(lines, []string{"AUC", fmt.Sprintf("%.4f", d.AUC)})
	}
	add := func(name string, share *float64, of string) {
		if share != nil {
			lines = append(lines, []string{name, fmt.Sprintf("%.2f%% of %s", *share*100, of)})
		}
	}
	add("flagged", flagged, "all "+rows)
	add("found", found, "the anomalies")
	add("false alarms", falseAlarms, "the normal "+rows)
	cli.PrintTable(c.Stdout, lines)
	return nil
}

func updateMap(c *cli.Call, m *pith.Map, output string, asJSON bool) error {
	m, err := learnAndSave(c, m, output)
	if err != nil {
		return err
	}
	if asJSON {
		return c.PrintJSON(describeMap(m))
	}
	cli.PrintTable(c.Stdout, alarmSummary(m))
	return nil
}

package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/internal/metric"
)

// An Alarm says when a map calls a row anomalous.
type Alarm struct {
	Threshold   float64 `json:"threshold"`     // the anomaly score that the row must exceed
	FalseAlarms float64 `json:"false_alarms"`  // the share of normal rows that is meant to do so
	HeldOutRows int     `json:"held_out_rows"` // that set the threshold; under 1/FalseAlarms, expect a larger share
}

// Alarm returns the map's alarm. A map from a version 1 file has none, and no anomaly scores, until it is updated.
func (m *Map) Alarm() (a Alarm, found bool) {
	if m.detector == nil {
		return a, false
	}
	return Alarm(m.detector.Parts().Alarm), true
}

// score fills in what a place says of anomalies, for one of the rows that were measured.
func (m *Map) score(p *Place, s *mapScratch, row int, values []float64) {
	if s.scorer == nil {
		return
	}
	if p.AnomalyScore, p.Anomalous = s.scorer.ScoreMeasured(row, values); p.Anomalous {
		var fields [len(p.Unusual)]int
		for i, field := range s.scorer.Blame(fields[:0], values) {
			p.Unusual[i] = m.schema.Fields[field].Name
		}
	}
}

// A Marker is a column that says which rows are anomalies.
type Marker struct {
	Column string // by name or number from 1; the map's label by default

	// Anomaly is the value that marks one. By default those are 1, true, yes
	// and anomaly, and every other row must have 0, false, no or normal.
	Anomaly string
}

func (k Marker) marks(cell string) (bool, error) {
	if k.Anomaly != "" {
		return dataset.Key(cell) == dataset.Key(k.Anomaly), nil
	}
	switch strings.ToLower(cell) {
	case "1", "1.0", "true", "yes", "anomaly":
		return true, nil
	case "0", "0.0", "false", "no", "normal":
		return false, nil
	}
	return false, fmt.Errorf("column %q holds %q, not 0 or 1: name the value that marks an anomaly", k.Column, cell)
}

// A Detection says how well a map finds the anomalies among some rows.
type Detection struct {
	Rows, Anomalies    int
	Found, FalseAlarms int // the anomalies, and the normal rows, that are flagged

	// AUC is the chance that an anomaly outscores a normal row, or NaN unless
	// there are both. A map that has no [Alarm] is judged by its distances.
	AUC float64
}

// EvaluateCSV judges the map's alarms on a file, which it reads as [Map.LocateCSV] does. It leaves out
// the rows that have no mark or no place. A recording or a window is an anomaly if any of its samples is.
func (m *Map) EvaluateCSV(ctx context.Context, r io.Reader, k Marker) (d Detection, notices []string, err error) {
	j := &alarmJudge{Map: m, Marker: k}
	if m.sensor != nil {
		notices, err = j.logReader(ctx)(r, "")
	} else {
		notices, err = j.addTable(ctx, r)
	}
	if err != nil {
		return d, nil, err
	}
	return j.finish(notices)
}

// An alarmJudge compares a map's alarms with the marks of a file.
type alarmJudge struct {
	*Map
	Marker
	detection Detection
	scores    metric.Scores
	unmarked  int
}

func (j *alarmJudge) addTable(ctx context.Context, r io.Reader) (notices []string, err error) {
	if j.Column = cmp.Or(j.Column, j.schema.Label); j.Column == "" {
		return nil, errors.New("the map has no label: name the column that marks anomalies")
	}
	o := StreamOptions{Copy: []string{j.Column}, Start: func(names []string) { j.Column = names[0] }}
	return j.LocateStream(ctx, r, o, func(p Place, copied []string) error {
		mark, err := j.mark(copied[0])
		j.add(p, mark)
		return err
	})
}

// mark returns 1 for the cell of an anomaly, 0 for that of a normal row, and NaN for one that is missing.
func (k Marker) mark(cell string) (float64, error) {
	if cell = strings.TrimSpace(cell); cell != k.Anomaly && dataset.IsMissing(cell) || cell == "" {
		return math.NaN(), nil
	}
	marked, err := k.marks(cell)
	return float64(arith.OneIf(marked)), err
}

// add takes any mark above 0 for an anomaly.
func (j *alarmJudge) add(p Place, mark float64) {
	if math.IsNaN(mark) {
		j.unmarked++
	} else if p.Unit >= 0 || p.Anomalous {
		j.detection.add(mark > 0, p.Anomalous)
		if j.detector == nil {
			p.AnomalyScore = p.Distance
		}
		j.scores.Add(float32(p.AnomalyScore), mark > 0)
	}
}

// finish adds its own notices to those of the reader.
func (j *alarmJudge) finish(notices []string) (Detection, []string, error) {
	d := j.detection
	if d.Rows == 0 {
		return d, nil, errNoLabels
	}
	if slices.ContainsFunc(j.fileSchema().Fields, func(f dataset.Field) bool { return f.Name == j.Column }) {
		notices = append(notices, fmt.Sprintf("the map learned from %q, so these figures flatter it", j.Column))
	}
	d.AUC = math.NaN()
	if ranking := j.scores.Rank(); ranking != nil {
		d.AUC, _ = ranking.AUC()
	}
	return d, j.withUnlabelled(notices, j.unmarked), nil
}

func (d *Detection) add(marked, flagged bool) {
	if d.Rows++; marked {
		d.Anomalies++
	}
	if flagged && marked {
		d.Found++
	} else if flagged {
		d.FalseAlarms++
	}
}

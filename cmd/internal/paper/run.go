package paper

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/internal/trial"
	"github.com/pith/pith/testdata"
)

// Numbers of splits.
const (
	Seeds    = 30     // on which the project reports its results
	MaxSeeds = 10_000 // that fit in memory with ease
)

// A Result is the table of one experiment.
type Result struct {
	Experiment
	Split [3]int `json:"split"` // training, validation and test rows
	Seeds int    `json:"seeds"`
	Rows  []Row  `json:"rows"`
	Sweep Sweep  `json:"sweep"`
}

// A Row has the test error of one method at one depth.
type Row struct {
	Method  string `json:"method"`
	Variant string `json:"variant,omitempty"`
	Layers  int    `json:"layers"` // 0 for the SVM

	// Error takes each seed's own choice of sigma or r, if the method has one.
	Error trial.Summary `json:"error"`
	// Best is the sigma or r of least mean validation error, or 0.
	Best      float64   `json:"best,omitempty"`
	Studies   *Studies  `json:"studies,omitempty"`
	Published Published `json:"published"`
}

// Name returns the method and its variant.
func (r Row) Name() string { return strings.TrimSuffix(r.Method+", "+r.Variant, ", ") }

// Published is a test error that a paper reports.
type Published struct {
	Mean float64  `json:"mean"`
	SD   float64  `json:"sd"`
	Min  *float64 `json:"min,omitempty"` // in the SIM paper only
	Max  *float64 `json:"max,omitempty"`
	R    float64  `json:"r,omitempty"` // for "With" only
}

// A Sweep shows how the paper's own method answers its parameter.
type Sweep struct {
	Parameter   string            `json:"parameter"`
	Values      []float64         `json:"values"`
	Depths      []int             `json:"depths"`
	Information [][]trial.Summary `json:"information"` // by layer and value
	TestError   [][]trial.Summary `json:"test_error"`  // by depth and value
}

// Select returns the experiments that have one of the names, or all if there are none.
// "artificial" stands for all five of those.
func Select(experiments []Experiment, names []string) ([]Experiment, error) {
	if len(names) == 0 {
		return experiments, nil
	}
	var selected []Experiment
	for _, name := range names {
		before := len(selected)
		for _, e := range experiments {
			if e.Name == name || strings.HasPrefix(e.Name, name+"-") {
				selected = append(selected, e)
			}
		}
		if len(selected) == before {
			return nil, fmt.Errorf("%q is not an experiment", name)
		}
	}
	return selected, nil
}

// Run runs experiments on the splits of the first few seeds. The other arguments are those of [trial.Run].
func Run(ctx context.Context, experiments []Experiment, seeds, threads int, progress func(done float64)) ([]Result, error) {
	var contests []trial.Contest
	for _, e := range experiments {
		e.protocol.Seeds = seeds
		for _, m := range e.methods {
			contests = append(contests, trial.Contest{Protocol: e.protocol, Learners: m.learners})
		}
	}
	outcomes, err := trial.Run(ctx, threads, contests, progress)
	if err != nil {
		return nil, err
	}

	results, tables := make([]Result, len(experiments)), publishedTables()
	for i, e := range experiments {
		results[i] = Result{Experiment: e, Split: e.protocol.Split, Seeds: seeds}
		for _, m := range e.methods {
			results[i].add(m, outcomes[0], tables)
			outcomes = outcomes[1:]
		}
	}
	return results, nil
}

// add summarizes the outcomes of one method.
func (r *Result) add(m method, o trial.Outcomes, tables map[place]Published) {
	depths := r.depthsOf(m)
	for i, layers := range depths {
		row := Row{Method: m.name, Variant: m.variant, Layers: layers, Error: o.TunedError(i), Published: tables[place{r.Name, m.name, layers}]}
		row.Studies = studiesOf(o, i, row.Published.Mean)
		if m.values != nil {
			row.Best = m.values[o.Best(i)]
			r.Sweep.TestError = append(r.Sweep.TestError, o.TestError(i))
		}
		r.Rows = append(r.Rows, row)
	}
	if m.values != nil {
		r.Sweep.Parameter, r.Sweep.Values, r.Sweep.Depths = m.parameter, slices.Clone(m.values), slices.Clone(depths)
		for layer := range r.protocol.Hidden {
			r.Sweep.Information = append(r.Sweep.Information, o.Information(layer))
		}
	}
}

// A place is where a figure stands in the papers' tables.
type place struct {
	Data, Method string
	Layers       int
}

func publishedTables() map[place]Published {
	var records []struct {
		place
		Published
	}
	if err := json.Unmarshal(testdata.Published, &records); err != nil {
		panic(err)
	}
	tables := make(map[place]Published)
	for _, record := range records {
		tables[record.place] = record.Published
	}
	return tables
}

// Package paper reruns the experiments of the two papers, and sets the results beside the published ones.
package paper

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pith/pith/cmd/internal/svm"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/internal/trial"
	"github.com/pith/pith/net"
	"github.com/pith/pith/testdata"
)

// An Experiment compares some methods on one data set.
type Experiment struct {
	Name   string `json:"name"` // of the data, in published.json
	Title  string `json:"title"`
	Caveat string `json:"caveat,omitempty"` // set if the data may not be the paper's

	BayesError float64 `json:"bayes_error,omitempty"` // the least that can be expected, where it is known

	protocol trial.Protocol
	methods  []method
}

// A method is one of the ways to learn that a paper compares.
type method struct {
	name, variant string
	layerless     bool            // not a network
	parameter     string          // that is chosen on the validation rows, if any
	values        []float64       // of the parameter
	learners      []trial.Learner // one for each value, or just one
}

// depthsOf returns the numbers of layers at which a method has a score.
func (e Experiment) depthsOf(m method) []int {
	if m.layerless {
		return []int{0}
	}
	return e.protocol.Depths
}

func fixed(name, variant string, learner trial.Learner) method {
	return method{name: name, variant: variant, learners: []trial.Learner{learner}}
}

func tuned(name, parameter string, values []float64, learner func(float64) trial.Learner) method {
	m := method{name: name, parameter: parameter, values: values}
	for _, v := range values {
		m.learners = append(m.learners, learner(v))
	}
	return m
}

// The grids are coarser than the papers', so that all experiments fit in a test.
var (
	sigmas = []float64{2, 5, 10, 25, 50}
	rs     = []float64{0.5, 1, 1.5, 2, 2.5}
)

// The variants of the ordinary network. The papers do not say how they trained theirs.
const (
	plain           = "plain"
	wellInitialized = "well initialized"
)

func sim(sigma float64) trial.Learner { return trial.SIM(infomax.SIM{Sigma: []float64{sigma}}) }
func som(r float64) trial.Learner     { return trial.SOM(infomax.SOM{R: r}) }

// simExperiment follows the SIM paper, which tries every depth.
func simExperiment(name, title string, t *dataset.Table, split [3]int, neurons, layers int) Experiment {
	p := trial.Protocol{Table: trial.Always(t), Split: split, Scaling: encode.UnitRange}
	for layer := range layers {
		p.Hidden, p.Depths = append(p.Hidden, neurons), append(p.Depths, layer+1)
	}
	return Experiment{Name: name, Title: title, protocol: p, methods: []method{
		tuned("SIM", "sigma", sigmas, sim),
		fixed("STD", plain, trial.Plain),
		fixed("STD", wellInitialized, trial.WellInitialized),
	}}
}

// somExperiment follows the SOM paper, which has five layers of 5 by 5 neurons.
func somExperiment(name, title string, table func(seed uint64) *dataset.Table, split [3]int) Experiment {
	const layers = 5
	p := trial.Protocol{Table: table, Split: split, Scaling: encode.SignedRange, Hidden: slices.Repeat([]int{25}, layers), Depths: []int{layers}}
	return Experiment{Name: name, Title: title, protocol: p, methods: []method{
		tuned("With", "r", rs, som),
		fixed("Without", "", som(0)),
		fixed("Conv", plain, trial.Plain),
		fixed("Conv", wellInitialized, trial.WellInitialized),
		{name: "SVM", layerless: true, learners: []trial.Learner{supportVectors}},
	}}
}

// supportVectors is the learner for the SVM. It has nothing to choose, and so no use for the validation rows.
func supportVectors(_ context.Context, t *trial.Trial) (trial.Outcome, error) {
	machine := svm.Fit(t.Training.X, t.Training.Labels)
	return trial.Outcome{Scores: []trial.Score{{TestError: errorRate(machine, t.Test)}}}, nil
}

func errorRate(machine *svm.Machine, data net.Data) float64 {
	wrong := 0
	for i, label := range data.Labels {
		if machine.Predict(data.X.Row(i)) != label {
			wrong++
		}
	}
	return float64(wrong) / float64(len(data.Labels))
}

// Public returns the experiments whose data are public, and built in.
func Public() []Experiment {
	all := []Experiment{simExperiment("iris", "Iris (SIM paper, table 1)", builtIn(testdata.Iris), [3]int{80, 35, 35}, 50, 6)}
	for sd := 1; sd <= 5; sd++ {
		all = append(all, artificial(float64(sd)))
	}
	return append(all, somExperiment("spam", "Spam (SOM paper, table 2)", trial.Always(builtIn(testdata.Spam)), [3]int{1000, 1000, 2601}))
}

func builtIn(csv string) *dataset.Table {
	t, err := dataset.Read(strings.NewReader(csv), dataset.Options{})
	if err != nil {
		panic(err)
	}
	return t
}

// artificial has two round Gaussian classes, at (0, 0) and (3, 3). Each seed draws its own points.
func artificial(sd float64) Experiment {
	const rows, offset = 2000, 3
	draw := func(seed uint64) *dataset.Table {
		rng := rand.New(rand.NewPCG(seed, math.MaxUint64)) // a stream that no trial uses
		t := &dataset.Table{Columns: []dataset.Column{{Name: "x"}, {Name: "y"}}, Label: "class", Classes: []string{"0", "1"}}
		for row := range rows {
			class := row % 2
			t.Labels = append(t.Labels, class)
			for i, column := range t.Columns {
				t.Columns[i].Numbers = append(column.Numbers, float64(offset*class)+sd*rng.NormFloat64())
			}
		}
		return t
	}
	e := somExperiment(fmt.Sprint("artificial-", sd), fmt.Sprintf("Artificial data, sd %v (SOM paper, table 1)", sd), draw, [3]int{100, 900, 1000})
	e.BayesError = math.Erfc(offset/(2*sd)) / 2 // the tail beyond half the distance between the centres
	return e
}

// Bankruptcy returns the SIM paper's second experiment, on a table that the user supplies.
func Bankruptcy(t *dataset.Table) (Experiment, error) {
	return simExperiment("bankruptcy", "Bankruptcy protocol (SIM paper, table 2)", t, [3]int{70, 30, 30}, 50, 4).supplied(t, 6)
}

// Rebel returns the SIM paper's third experiment, on a table that the user supplies.
func Rebel(t *dataset.Table) (Experiment, error) {
	return simExperiment("rebel", "Rebel participation protocol (SIM paper, table 3)", t, [3]int{500, 400, 440}, 100, 8).supplied(t, 19)
}

// supplied checks that a table will do in place of the paper's, which had that many columns, and adds the caveat.
func (e Experiment) supplied(t *dataset.Table, columns int) (Experiment, error) {
	rows := e.protocol.Rows()
	if t.Rows() < rows {
		return Experiment{}, fmt.Errorf("the %s protocol needs %d rows, but the table has %d", e.Name, rows, t.Rows())
	}
	if len(t.Classes) != 2 {
		return Experiment{}, fmt.Errorf("the %s protocol needs 2 classes, but the last column has %d", e.Name, len(t.Classes))
	}
	e.Caveat = "Run on a supplied table: this is a reproduction only if that is the paper's own."
	if t.Rows() != rows || len(t.Columns) != columns {
		e.Caveat = fmt.Sprintf("Not a reproduction: the supplied table has %d rows of %d columns, and the paper's had %d of %d.",
			t.Rows(), len(t.Columns), rows, columns)
	}
	return e, nil
}

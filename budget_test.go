package pith_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pith/pith"
)

// workshop is a table with gaps, categories and a useless column. Its label is the wear of a tool, or whether that is high.
func workshop(rows int, seed uint64, numeric bool) string {
	rng, text := rand.New(rand.NewPCG(seed, 0)), []string{"heat,load,hum,metal,wear"}
	for range rows {
		heat, load, metal := 20+60*rng.Float64(), rng.Float64(), rng.IntN(3)
		wear := math.Abs(heat-50)/15 + load + float64(metal/2) + 0.1*rng.NormFloat64()
		cell := fmt.Sprintf("%.3f", load)
		if rng.IntN(10) == 0 {
			cell, wear = "", wear-load+1.5
		}
		label := fmt.Sprintf("%.3f", wear)
		if !numeric {
			label = map[bool]string{false: "low", true: "high"}[wear > 2]
		}
		text = append(text, fmt.Sprintf("%.1f,%s,%.2f,%s,%s", heat, cell, rng.Float64(), []string{"tin", "zinc", "iron"}[metal], label))
	}
	return strings.Join(text, "\n")
}

func costOf(m *pith.Model) pith.Cost { return must(m.Integer()).Cost() }

func integerError(m *pith.Model, text string) float64 {
	e, _, err := must(m.Integer()).EvaluateCSV(background, strings.NewReader(text))
	return must(e, err).Error()
}

func TestABudgetIsMetAndItsEstimateHolds(t *testing.T) {
	skipLong(t)
	const budget = 1200
	for _, c := range []struct {
		numeric bool
		most    float64
	}{{false, 0.08}, {true, 0.17}} {
		m := must(pith.Fit(background, parse(workshop(1000, 1, c.numeric)), pith.Options{Budget: budget, Quick: true, Estimate: true}))
		m = must(pith.Read(bytes.NewReader(bytesOf(m))))
		got, estimate := integerError(m, workshop(2000, 2, c.numeric)), m.Training().Estimate.Error()
		if flash := costOf(m).Flash; flash > budget || got > c.most || math.Abs(got-estimate) > c.most/2 {
			t.Errorf("%d bytes give an error of %v, estimated as %v", flash, got, estimate)
		}
	}
}

func TestTheLeastBudgetWorks(t *testing.T) {
	for _, hidden := range [][]int{nil, {4, 4}} {
		text := workshop(200, 1, hidden == nil)
		o := pith.Options{Budget: 100, Quick: true, Hidden: hidden}
		var small *pith.BudgetError
		if _, err := pith.Fit(background, parse(text), o); !errors.As(err, &small) || small.Budget != 100 {
			t.Fatalf("the error is %v", err)
		}
		o.Budget = small.Least - 1
		_, err := pith.Fit(background, parse(text), o)
		wantError(t, err, fmt.Sprint("the least that would is ", small.Least))

		o.Budget = small.Least
		m := must(pith.Fit(background, parse(text), o))
		if e, _, _ := m.EvaluateCSV(background, strings.NewReader(text)); costOf(m).Flash > small.Least || m.Numeric() && e.Residuals.R2() < 0.05 {
			t.Errorf("a budget of %d gives %+v, and an error of %v", small.Least, costOf(m), e.Error())
		}
	}
}

func TestAnAmpleBudgetCostsNoAccuracy(t *testing.T) {
	skipLong(t)
	table, test := parse(workshop(300, 1, false)), func(m *pith.Model) float64 { return m.Training().Estimate.LogLoss() }
	free := must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: true}))
	ample := must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: true, Budget: 1 << 24}))
	if got, want := test(ample), test(free); got > 1.001*want || got == want {
		t.Errorf("the integers have a loss of %v, and the model without a budget %v", got, want)
	}
}

func TestABudgetIsNotSpentForNothing(t *testing.T) {
	m := must(pith.Fit(background, readTable("iris"), pith.Options{Budget: 1500, Quick: true}))
	if cost, wrong := costOf(m), errorOn(m, readTable("iris")); cost.Operations > 60 || wrong > 0.05 {
		t.Errorf("%+v for an error of %v", cost, wrong)
	}
}

func TestABudgetGivesTheSameBytesOnAnyThreads(t *testing.T) {
	fit := func(threads int) []byte {
		return bytesOf(must(pith.Fit(background, parse(workshop(150, 1, false)), pith.Options{Budget: 900, Quick: true, Threads: threads})))
	}
	if !bytes.Equal(fit(1), fit(5)) {
		t.Error("they differ")
	}
}

func TestABudgetedModelIsTestedAndUpdatedInIntegers(t *testing.T) {
	const budget = 1000
	test := workshop(300, 2, true)
	m := must(pith.Fit(background, parse(workshop(300, 1, true)), pith.Options{Budget: budget, Quick: true, Test: strings.NewReader(test)}))
	if got, want := m.Training().Estimate.Error(), integerError(m, test); got != want {
		t.Errorf("the estimate is %v, want %v", got, want)
	}
	updated, _, err := m.UpdateCSV(background, strings.NewReader(test))
	if must(updated, err).Training().Budget != budget || costOf(updated).Flash > budget {
		t.Errorf("the update takes %+v", costOf(updated))
	}
	rows := strings.Split(workshop(3000, 3, true), "\n")
	for i := 1; i < len(rows); i++ {
		rows[i] = strings.Replace(rows[i], "iron", fmt.Sprint("alloy", i%40), 1)
	}
	_, _, err = m.UpdateCSV(background, strings.NewReader(strings.Join(rows, "\n")))
	wantError(t, err, "its budget is 1000")
}

func TestWhatABudgetCannotGoWith(t *testing.T) {
	for want, o := range map[string]pith.Options{
		"negative": {Budget: -1}, "compact": {Budget: 999, Compact: true}, "paper": {Budget: 999, Paper: true}, "Gaussian": {Budget: 999, R: 2},
	} {
		wantError(t, o.Validate(), want)
	}
}

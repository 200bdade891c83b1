package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

// visits has 20 patients on each of 10 days. The cost is a measurement, and the ward a number from 1 to 4.
func visits() string {
	text := "patient,day,dose,ward,cost\n"
	for i := range 200 {
		dose := float64(i*37%200) / 10
		text += fmt.Sprintf("p%d,%d,%v,%d,%.2f\n", i%20, i*7/20%10, dose, 1+int(dose/5), 1000+3.1*dose)
	}
	return text
}

func TestNumbersFromTrainingToUpdate(t *testing.T) {
	t.Chdir(t.TempDir())
	contain(t, succeed(t, visits(), "train", "-", "-quick", "-o", "model", "-report", "page"), "RMSE")
	contain(t, string(must(os.ReadFile("page"))), "RMSE")
	succeed(t, visits(), "update", "model", "-", "-o", "model")
	if d := asJSON(succeed(t, "", "inspect", "-json", "model")); d["kind"] != "regressor" || d["rows"] != 400.0 {
		t.Errorf("the model is %v", d)
	}
	if got := asJSON(succeed(t, visits(), "eval", "-json", "model", "-"))["rmse"].(float64); got > 4 { // the mean gives 18
		t.Errorf("the RMSE is %v", got)
	}
	rows := asCSV(succeed(t, "patient,day,dose,ward\np1,3,12,3\n", "predict", "model", "-"))
	if got := must(strconv.ParseFloat(rows[1][0], 64)); math.Abs(got-1037.2) > 4 {
		t.Errorf("predict gives %v", rows)
	}
	if status, _, stderr := pipe(visits(), "predict", "-proba", "model", "-"); status != 2 {
		t.Errorf("-proba gives status %d: %s", status, stderr)
	}
}

func TestTrainIsToldTheTaskAndWhatToHoldOut(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, os.WriteFile("test.csv", []byte(strings.Join(strings.Split(visits(), "\n")[:8], "\n")), 0o666))
	for args, want := range map[string]string{
		"-label ward":               `"classifier"`,
		"-label ward -task regress": `"regressor"`,
		"-group patient":            `same \"patient\"`,
		"-time day":                 `by \"day\"`,
		"-test test.csv":            `"held_out_rows":7`,
	} {
		contain(t, succeed(t, visits(), strings.Fields("train - -quick -json "+args)...), want)
	}
}

func TestPercentagesThatAreClassesGetAHint(t *testing.T) {
	table := "x,y\n"
	for i := range 90 {
		table += fmt.Sprintf("%d,%d.5%%\n", i%7, i%30)
	}
	_, _, stderr := pipe(table, "train", "-", "-quick", "-hidden", "2")
	contain(t, stderr, "-task regress")
}

func TestTrainingToABudgetTellsTheCost(t *testing.T) {
	args := strings.Fields("train - -quick -hidden 3 -budget 900")
	contain(t, succeed(t, visits(), args...), "900 bytes of flash", "in integers", "multiply-adds")
	if fields := asJSON(succeed(t, visits(), append(args, "-json")...)); fields["budget"] != 900.0 || fields["flash"].(float64) > 900 {
		t.Errorf("it prints %v", fields)
	}
	_, _, stderr := pipe(visits(), "train", "-", "-budget", "90")
	contain(t, stderr, "the least that would is")
}

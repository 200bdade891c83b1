package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const irisHeader = "Sepal.Length,Sepal.Width,Petal.Length,Petal.Width"

// modelOf saves what a command makes of a table.
func modelOf(t *testing.T, table string, args ...string) (path string) {
	path = filepath.Join(t.TempDir(), "model")
	succeed(t, table, append(args, "-o", path)...)
	return path
}

func wantRefusal(t *testing.T, status int, want, stdin string, args ...string) {
	t.Helper()
	if got, _, stderr := pipe(stdin, args...); got != status || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
		t.Errorf("%v: status %d and errors %q, want %d and %q", args, got, stderr, status, want)
	}
}

func TestPredictCountsWarningsOrStopsAtThem(t *testing.T) {
	model := modelOf(t, "x,colour,y\n"+strings.Repeat("1,red,a\n2,blue,b\n", 5), "train", "-", "-hidden", "2")
	const table = "x,colour,y\n1,red,a\n10,red,a\n20,pink,b\n,red,a\n"
	for _, command := range []string{"predict", "eval"} {
		_, _, stderr := pipe(table, command, model, "-")
		contain(t, stderr, `"x" has 2 values far outside the training range of 1 to 2, the first being "10" on line 3`,
			`"x" has 1 value missing`, `"colour" has 1 value not seen in training`)
	}
	for row, want := range map[string]string{
		"10,red": `line 3, column "x": "10" is far`, "1,pink": `line 3, column "colour": "pink" is not seen`, "1,NA": `line 3, column "colour": "NA" is missing`,
	} {
		wantRefusal(t, 1, want, "x,colour\n1,red\n"+row+"\n", "predict", "-strict", model, "-")
	}
	succeed(t, "x,colour\n2.5,RED\n", "predict", "-strict", model, "-")
}

func TestPredictCopiesColumns(t *testing.T) {
	const training = "x,z,y\n1,5,1.5\n2,1,2.5\n3,4,3.5\n4,2,4.5\n"
	const table = "=id,x,z,prediction\n007,1.50,2,12345678901234567890123\n\"=1+1,2\",,,@a\n"
	for _, command := range [][]string{{"train", "-", "-task", "classify", "-hidden", "2"}, {"train", "-", "-task", "regress", "-hidden", "2"}, {"map", "-", "-ignore", "y"}} {
		model := modelOf(t, training, command...)
		plain := strings.SplitAfter(succeed(t, table, "predict", model, "-"), "\n")
		own := "x"
		if command[0] == "map" {
			own = "input_x"
		}
		want := "'=id," + own + ",input_prediction," + plain[0] + "007,1.50,12345678901234567890123," + plain[1] + "\"'=1+1,2\",,'@a," + plain[2]
		if got := succeed(t, table, "predict", model, "-", "-copy", "1,X,prediction"); got != want {
			t.Errorf("%v: got\n%swant\n%s", command, got, want)
		}
		contain(t, succeed(t, "1,02,3\n", "predict", model, "-", "-copy", "z"), "z,prediction", "\n02,")
		wantRefusal(t, 1, `"name" matches no column`, table, "predict", model, "-", "-copy", "name")
	}
}

func TestPredictThreshold(t *testing.T) {
	table := "x,y\n" + strings.Repeat("1,<=50K\n", 30) + strings.Repeat("2,<=50K\n2,<=50K\n2,>50K\n", 10)
	model := modelOf(t, table, "train", "-", "-hidden", "2")
	answer := func(args ...string) []string {
		return asCSV(succeed(t, "x\n2\n", append([]string{"predict", "-proba", model, "-"}, args...)...))[1]
	}
	usual := answer()
	above := strconv.FormatFloat(must(strconv.ParseFloat(usual[2], 64))+1e-6, 'f', -1, 64)
	for threshold, want := range map[string]string{usual[2]: ">50K", above: "<=50K", ">50K=0.01": ">50K", "<=50K=0.99": ">50K", "<=50K=0.01": "<=50K"} {
		if got := answer("-threshold", threshold); usual[0] != "<=50K" || got[0] != want || got[2] != usual[2] {
			t.Errorf("-threshold %s: got %v, want %s; without it %v", threshold, got, want, usual)
		}
	}
	for threshold, want := range map[string]string{"": "CLASS=P", "=0.5": "CLASS=P", "high": "CLASS=P", "1.5": "from 0 to 1", "NaN": "from 0 to 1", "rich=0.5": `no class "rich"`} {
		wantRefusal(t, 2, want, "", "predict", model, "-", "-threshold", threshold)
	}
	wantRefusal(t, 2, "3 classes", "", "predict", "../../examples/embed/iris.pith", "-", "-threshold", "0.5")
	wantRefusal(t, 2, "only a classifier", "", "predict", "../../testdata/v1/map.pith", "-", "-threshold", "0.5")
}

func TestPredictWritesARowBeforeTheNextArrives(t *testing.T) {
	stdin, rows, err := os.Pipe()
	must(0, err)
	defer stdin.Close()
	output, stdout := io.Pipe()
	status := make(chan int)
	go func() {
		status <- program.Run([]string{"predict", "../../examples/embed/iris.pith", "-", "-copy", "id"}, stdin, stdout, io.Discard)
	}()
	answers := bufio.NewReader(output)
	for _, c := range [][2]string{
		{irisHeader + ",id\n5.1,3.5,1.4,0.2,a\n", "id,prediction\n"}, {"", "a,setosa\n"},
		{"7.2,3,6.1,2.5,b\n\n5.7,2.8", "b,virginica\n"}, {",4.1,1.3,c\n", "c,versicolor\n"},
	} {
		must(rows.WriteString(c[0]))
		if got := must(answers.ReadString('\n')); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
	if rows.Close(); <-status != 0 {
		t.Error("it failed")
	}
}

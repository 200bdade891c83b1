package export

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"runtime"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/chip"
)

const (
	sketchFolder = "../../../examples/arduino/"
	sketchModel  = "../../../examples/embed/iris.pith"
)

func TestArduinoHeaderIsCurrent(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("other processors may round a table differently")
	}
	if !bytes.Equal(must(CInt(must(pith.Load(sketchModel)), "iris")), must(os.ReadFile(sketchFolder+"iris.h"))) {
		t.Error("run: go run ./cmd/pith export examples/embed/iris.pith -format c-int -name iris > examples/arduino/iris.h")
	}
}

func TestArduinoSketchRunsOnItsChip(t *testing.T) {
	chip.Need(t)
	lines, sizes, err := chip.Sketch(sketchFolder + "arduino.ino")
	if t.Log(sizes); err != nil {
		t.Fatal(err)
	}
	model := must(pith.Load(sketchModel))
	flowers := [][]float64{{5.1, 3.5, 1.4, 0.2}, {6.0, 2.7, 5.1, 1.6}, {5.7, 2.8, 4.1, 1.3}, {7.2, math.NaN(), 6.1, 2.5}}
	if len(lines) != len(flowers) {
		t.Fatalf("the sketch prints %q", lines)
	}
	for i, flower := range flowers {
		var class string
		var percent float32 // rounded down
		must(fmt.Sscanf(lines[i], "%s %g%%", &class, &percent))
		want := must(model.PredictRow(pith.Row{Numbers: flower}, nil))
		if class != want.Class || math.Abs(float64(percent+0.5-100*want.Probability)) > 1 {
			t.Errorf("%v: the sketch prints %q, and the library gives %+v", flower, lines[i], want)
		}
	}
}

// Embed names an iris from four measurements in centimetres, with a model that is part of its binary.
//
//	go run ./examples/embed 5.1 3.5 1.4 0.2
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"

	"github.com/pith/pith"
)

//go:generate go run ../../cmd/pith train ../../testdata/iris.csv -hidden 8 -o iris.pith

//go:embed iris.pith
var modelFile []byte

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer, args []string) error {
	model, err := pith.Read(bytes.NewReader(modelFile))
	if err != nil {
		return err
	}
	row := pith.Row{Numbers: make([]float64, len(args))}
	for i, arg := range args {
		if row.Numbers[i], err = strconv.ParseFloat(arg, 64); err != nil {
			return err
		}
	}
	prediction, err := model.PredictRow(row, nil)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s (%.0f%%)\n", prediction.Class, 100*prediction.Probability)
	return err
}

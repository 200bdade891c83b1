package pith_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
)

func Example() {
	model, err := pith.FitCSV(context.Background(), "testdata/iris.csv", pith.Options{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict([]float32{5.1, 3.5, 1.4, 0.2}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.1f\n", p.Class, p.Probability)
	// Output: setosa 1.0
}

func ExampleFitRows() {
	ctx := context.Background()
	rows := []float32{0, 0, 0, 1, 5, 5, 6, 5}
	model, _ := pith.FitRows(ctx, rows, []string{"near", "near", "far", "far"}, pith.Options{})
	model, _ = model.Update(ctx, []float32{7, 7}, []string{"far"})

	classes := make([]int, 2)
	_ = model.PredictBatch([]float32{1, 0, 6, 6}, classes, nil)
	fmt.Println(model.Classes(), classes, model.Training().Rows)
	// Output: [far near] [1 0] 5
}

func ExampleFitMap() {
	table, _ := dataset.ReadFile("testdata/iris.csv", dataset.Options{Unlabelled: true})
	options := pith.MapOptions{Options: som.Options{Grid: som.Grid{Width: 11, Height: 7, Hex: true}}}
	m, _ := pith.FitMap(context.Background(), table, options)
	usual, _ := m.Locate([]float32{5.1, 3.5, 1.4, 0.2})
	odd, _ := m.Locate([]float32{5.1, 3.5, 14, 0.2})
	fmt.Println(usual.Label, usual.Distance < 1, odd.Distance < 1)
	// Output: setosa true false
}

func ExampleModel_PredictFields() {
	model, _ := pith.FitCSV(context.Background(), "testdata/iris.csv", pith.Options{})
	for _, body := range []string{
		`{"sepal_length": 5.1, "sepal_width": 3.5, "petal_length": 1.4, "petal_width": 0.2, "id": "a17"}`,
		`{"sepal_length": 51, "sepal_width": null, "petal_length": 1.4, "petal_width": 0.2}`,
		`{"sepal_length": 5.1, "sepal_width": 3.5, "petal_length": 1.4}`,
	} {
		var fields map[string]any
		_ = json.Unmarshal([]byte(body), &fields)
		switch p, err := model.PredictFields(fields, nil); {
		case err != nil:
			fmt.Println(err)
		case p.Warnings.Len() > 0:
			fmt.Println(model.Describe(p.Warnings))
		default:
			fmt.Println(p.Class)
		}
	}
	// Output:
	// setosa
	// [{Sepal.Length far} {Sepal.Width missing}]
	// the row lacks 1 column that the model needs: "Petal.Width"
}

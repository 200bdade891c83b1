package pith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

func ExampleSweep() {
	table, err := dataset.ReadFile("testdata/iris.csv", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := pith.Sweep(context.Background(), table, pith.SweepOptions{Hidden: []int{50}, Sigma: []float64{2, 10, 50}, Seeds: 3})
	if err != nil {
		log.Fatal(err)
	}
	for i, sigma := range result.Values {
		fmt.Printf("sigma %v: %.1f nats\n", sigma, result.Information[0][i].Mean)
	}
	fmt.Println("test error under 10%:", result.Depths[0].TunedError.Mean < 0.1)
	// Output:
	// sigma 2: 2.0 nats
	// sigma 10: 0.6 nats
	// sigma 50: 0.0 nats
	// test error under 10%: true
}

package pith_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/series"
)

func ExampleModel_NewStream() {
	file := "x,speed\n"
	for i := range 400 {
		file += fmt.Sprintf("%.2f,%s\n", math.Sin(float64(i*(1+i/200))/2), []string{"slow", "fast"}[i/200])
	}
	set, err := series.Read(strings.NewReader(file), series.Options{Window: 30, Hop: 10})
	if err != nil {
		log.Fatal(err)
	}
	model, err := pith.FitSeries(context.Background(), set, pith.Options{})
	if err != nil {
		log.Fatal(err)
	}

	stream, _ := model.NewStream()
	for i := 1; i <= 45; i++ {
		if p, answered, _ := stream.Push([]float64{math.Sin(float64(i))}, nil); answered {
			fmt.Println(i, p.Class)
		}
	}
	// Output:
	// 30 fast
	// 40 fast
}

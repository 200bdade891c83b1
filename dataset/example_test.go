package dataset_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"strings"

	"github.com/pith/pith/dataset"
)

const fruit = `id;weight;colour;fruit
1;150,5;red;apple
2;118;yellow;banana
3;;green;apple
4;121,25;yellow;banana
`

func ExampleRead() {
	table, err := dataset.Read(strings.NewReader(fruit), dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Columns[0].Numbers, table.Labels)
	fmt.Println(strings.Join(table.Notices, "\n"))
	// Output:
	// [150.5 118 NaN 121.25] [0 1 0 1]
	// the label is "fruit" (number 4 of 4), with 2 classes: "apple", "banana"
	// numbers are read with a decimal comma
	// 1 column of numbers: "weight"
	// 1 column of categories: "colour"
	// 1 missing value, in "weight"
	// "id" is left out: it looks like a row number or an identifier; to use it, list it in Options.Keep
}

func ExampleScanner() {
	table, err := dataset.Read(strings.NewReader(fruit), dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	later := strings.NewReader("Colour,Weight\nred,140.5\nbrown,99\n")
	s, err := dataset.NewScanner(later, table.Schema(), false)
	if err != nil {
		log.Fatal(err)
	}
	for s.Scan() {
		fmt.Println(s.Line(), s.Row())
	}
	if err := s.Err(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Notices()[0])
	// Output:
	// 2 [140.5 1]
	// 3 [99 NaN]
	// "colour" has 1 value not seen in training and taken as missing, the first being "brown" on line 3
}

func ExampleSplit() {
	iris, err := dataset.ReadFile("../testdata/iris.csv", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	parts := dataset.Split(iris.Labels, []int{144, 6}, rand.New(rand.NewPCG(1, 2)))
	fmt.Println(iris.Pick(parts[1]).Labels)
	// Output: [0 0 1 1 2 2]
}

func ExampleBalancedWeights() {
	fmt.Println(dataset.BalancedWeights([]int{0, 0, 0, 0, 2}, 3))
	// Output: [0.625 0 2.5]
}

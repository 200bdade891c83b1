package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A Confusion is a confusion matrix. Of more than 30 classes, it shows those
// that take part in the most errors.
type Confusion struct {
	Title   string
	Classes []string
	Counts  [][]int // indexed by true class, then by predicted class
}

const (
	maxClasses = 30
	fewClasses = 6 // get large cells
)

func (c Confusion) panel(Section) panel {
	if len(c.Classes) == 0 {
		return emptyPanel(c.Title)
	}
	shown := c.mostConfused()
	layout := table{Class: "matrix", Header: []cell{{}}}
	if len(shown) <= fewClasses {
		layout.Class += " roomy"
	}
	longest := 0.0
	for _, i := range shown {
		name := shorten(c.Classes[i], maxName)
		longest = max(longest, textWidth(name))
		layout.Header = append(layout.Header, cell{Text: name})
		row := []cell{{Text: name, Class: "class"}}
		for _, j := range shown {
			row = append(row, c.cell(i, j))
		}
		layout.Rows = append(layout.Rows, row)
	}
	if longest > 3*charWidth && longest*float64(len(shown)) > thirdWidth {
		for j := range shown {
			layout.Header[1+j].Class = "upward"
		}
	}

	note := "Rows are true classes and columns are predictions. Blue is right and orange is wrong; darker is a larger share of the row."
	if len(shown) < len(c.Classes) {
		note += fmt.Sprintf(" Of %d classes, these %d take part in the most errors.", len(c.Classes), len(shown))
	}
	return panel{Title: c.Title, Table: &layout, Note: note}
}

func (c Confusion) count(actual, predicted int) int {
	return element(element(c.Counts, actual, nil), predicted, 0)
}

func (c Confusion) cell(actual, predicted int) cell {
	count, total := c.count(actual, predicted), 0
	if count == 0 {
		if len(c.Classes) <= fewClasses {
			return cell{Text: "0"}
		}
		return cell{}
	}
	for j := range c.Classes {
		total += c.count(actual, j)
	}
	scale := oranges
	if actual == predicted {
		scale = blues
	}
	shade := scale.at(math.Sqrt(float64(count) / float64(total))) // the root brings out rare errors
	return cell{strconv.Itoa(count), shade.textClass(), shade.String()}
}

// mostConfused returns the classes to show, in ascending order.
func (c Confusion) mostConfused() []int {
	classes, errors := make([]int, len(c.Classes)), make([]int, len(c.Classes))
	for i := range classes {
		classes[i] = i
		for j := range i {
			both := c.count(i, j) + c.count(j, i)
			errors[i] += both
			errors[j] += both
		}
	}
	slices.SortStableFunc(classes, func(i, j int) int { return cmp.Compare(errors[j], errors[i]) })
	classes = classes[:min(len(classes), maxClasses)]
	slices.Sort(classes)
	return classes
}

package anomaly

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
)

// A Category is one that an update made known. It has no input, so it is scored as a missing value.
type Category struct {
	Field int `json:"field"`
	Code  int `json:"code"`
}

// common reports whether so many of an update's rows are more than an accident.
func common(count, rows int, falseAlarms float64) bool {
	return count > 1 && !rare(count, rows, cmp.Or(falseAlarms, defaultFalseAlarms))
}

func countCodes(rows [][]float64, field, codes int) []int {
	counts := make([]int, codes)
	for _, row := range rows {
		if x := row[field]; x == x {
			counts[int(x)]++
		}
	}
	return counts
}

// AddCategories adds to a schema the newcomers that are common among some rows.
// It recodes the rows to suit, so the other newcomers become unknown again.
func AddCategories(schema dataset.Schema, newcomers *dataset.Newcomers, rows [][]float64, falseAlarms float64) {
	for j, names := range newcomers.Names() {
		if len(names) == 0 {
			continue
		}
		field := &schema.Fields[j]
		old := len(field.Categories)
		for i, count := range countCodes(rows, j, old+len(names))[old:] {
			if common(count, len(rows), falseAlarms) {
				field.Categories = append(field.Categories, names[i])
			}
		}
		codes := dataset.NewVocabulary(field.Categories)
		for _, row := range rows {
			if row[j] >= float64(old) {
				row[j] = codes.Value(names[int(row[j])-old])
			}
		}
	}
}

// admit returns the detector, for a schema that may have more categories, to which those that are common among some rows are known.
// A field in which many rows are unseen even then becomes open.
func (d *Detector) admit(schema dataset.Schema, rows [][]float64) (*Detector, error) {
	p := d.parts
	p.Admitted, p.Open = slices.Clone(p.Admitted), slices.Clone(p.Open)
	for j, field := range schema.Fields {
		if len(field.Categories) == 0 {
			continue
		}
		unseen := 0
		for _, row := range rows {
			if dataset.IsUnknown(row[j]) {
				unseen++
			}
		}
		for code, count := range countCodes(rows, j, len(field.Categories)) {
			switch {
			case code < len(d.known[j]) && d.known[j][code] != UnseenCategory:
			case common(count, len(rows), p.FalseAlarms):
				p.Admitted = append(p.Admitted, Category{j, code})
			default:
				unseen += count
			}
		}
		if common(unseen, len(rows), p.FalseAlarms) && !slices.Contains(p.Open, j) {
			p.Open = append(p.Open, j)
		}
	}
	return New(schema, p)
}

// withGaps returns copies of rows in which each category that has no input is missing.
func (d *Detector) withGaps(rows [][]float64) (copies [][]float64) {
	for _, row := range rows {
		row = slices.Clone(row)
		for field, x := range row {
			if d.standing(field, x) != LearnedCategory {
				row[field] = math.NaN()
			}
		}
		copies = append(copies, row)
	}
	return copies
}

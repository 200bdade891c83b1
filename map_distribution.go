package pith

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/tensor"
)

// A distribution has a step for each distinct value among some rows, in ascending order.
type distribution []step

type step struct {
	value float64
	upTo  float64 // how many rows have at most that value
}

// distributionOf leaves out missing values.
func distributionOf(c *dataset.Column, sample weightedRows) distribution {
	values := make([]float64, 0, segmentSample)
	for _, row := range sample.rows {
		if x := c.Value(row); !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	tensor.Sort(values)
	d := make(distribution, 0, segmentSample)
	for _, x := range values {
		d = d.add(x, sample.weight)
	}
	return slices.Clone(d)
}

// add takes values in ascending order.
func (d distribution) add(value, rows float64) distribution {
	if n := len(d); n > 0 && d[n-1].value == value {
		d[n-1].upTo += rows
		return d
	}
	return append(d, step{value, d.total() + rows})
}

// pool returns the distribution of the rows of one or more parts.
func pool(parts []distribution) distribution {
	if len(parts) == 1 {
		return parts[0]
	}
	d, other := pool(parts[:len(parts)/2]), pool(parts[len(parts)/2:])
	sum := make(distribution, 0, len(d)+len(other))
	for i, j := 0, 0; i < len(d) || j < len(other); {
		if j == len(other) || i < len(d) && d[i].value < other[j].value {
			sum, i = sum.add(d[i].value, d.rows(i)), i+1
		} else {
			sum, j = sum.add(other[j].value, other.rows(j)), j+1
		}
	}
	return sum
}

// before returns how many rows lie below step i, and rows how many lie on it.
func (d distribution) before(i int) float64 {
	if i == 0 {
		return 0
	}
	return d[i-1].upTo
}

func (d distribution) rows(i int) float64 { return d[i].upTo - d.before(i) }
func (d distribution) total() float64     { return d.before(len(d)) }

// index returns the first step that is not below a value.
func (d distribution) index(value float64) int {
	i, _ := slices.BinarySearchFunc(d, value, func(s step, value float64) int { return cmp.Compare(s.value, value) })
	return i
}

// seek is like index for a value that is likely to lie a little after step i, and does not lie before it.
func (d distribution) seek(i int, value float64) int {
	const near = 16
	for end := min(i+near, len(d)); i < end; i++ {
		if d[i].value >= value {
			return i
		}
	}
	return i + d[i:].index(value)
}

// atMost returns how many rows do not exceed a value.
func (d distribution) atMost(value float64) float64 {
	i := d.index(value)
	if i < len(d) && d[i].value == value {
		i++
	}
	return d.before(i)
}

// quantile returns the least value that so great a share of the rows does not exceed.
func (d distribution) quantile(share float64) float64 {
	i, _ := slices.BinarySearchFunc(d, share*d.total(), func(s step, rows float64) int { return cmp.Compare(s.upTo, rows) })
	return d[i].value
}

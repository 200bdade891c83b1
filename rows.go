package pith

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
)

// A Row is a row in the terms of its table. Unlike a []float32, it can hold
// categories, and numbers that need float64, such as timestamps.
type Row struct {
	Numbers    []float64 // of the numeric columns, in order; NaN is missing, a date is seconds since 1970, and a time of day seconds since midnight
	Categories []string  // of the text columns, in order; one that a [dataset.Vocabulary] does not find counts as missing
}

// columns brings rows of any form into the one that an encoding takes.
type columns struct {
	encoding *encode.Encoding
	schema   dataset.Schema
	codes    []*dataset.Vocabulary // of the categories of each text column
	checker  dataset.Checker
	named    *lazyConverter
	sensor   *sensor // nil unless it learned from a log
	threads  int     // the most for one call, or 0 for all
}

func newColumns(encoding *encode.Encoding) columns {
	c := columns{encoding: encoding, schema: encoding.Schema(), named: new(lazyConverter)}
	c.checker = dataset.NewChecker(c.schema)
	for _, field := range c.schema.Fields {
		if len(field.Categories) > 0 {
			c.codes = append(c.codes, dataset.NewVocabulary(field.Categories))
		}
	}
	return c
}

// Encoding returns the columns that a row must have, and how they become inputs.
func (c *columns) Encoding() *encode.Encoding { return c.encoding }

func (c *columns) width() int { return len(c.schema.Fields) }

var errNeedsRow = errors.New("the table had text columns, so its rows must be given as a pith.Row")

// countRows returns how many rows some float32 values make.
func (c *columns) countRows(values []float32) (int, error) {
	switch {
	case c.sensor != nil:
		return 0, errNeedsSamples
	case len(c.codes) > 0:
		return 0, errNeedsRow
	case len(values)%c.width() != 0:
		return 0, fmt.Errorf("%d values do not make rows of %d columns", len(values), c.width())
	}
	return len(values) / c.width(), nil
}

// fromFloats copies rows of float32 values, which must be as many as dst holds.
func (c *columns) fromFloats(dst []float64, values []float32) error {
	switch {
	case c.sensor != nil:
		return errNeedsSamples
	case len(c.codes) > 0:
		return errNeedsRow
	case len(values) != len(dst):
		return fmt.Errorf("the row has %d values, but must have %d", len(values), len(dst))
	}
	const infinity = 0x7f800000
	for i, v := range values {
		if dst[i] = float64(v); math.Float32bits(v)<<1 == infinity<<1 {
			return c.infinite(i % c.width())
		}
	}
	return nil
}

// fromRow converts one row.
func (c *columns) fromRow(dst []float64, row Row) error {
	if c.sensor != nil {
		return errNeedsSamples
	}
	if numeric := c.width() - len(c.codes); len(row.Numbers) != numeric || len(row.Categories) != len(c.codes) {
		return fmt.Errorf("the row has %d numbers and %d categories, but must have %d and %d",
			len(row.Numbers), len(row.Categories), numeric, len(c.codes))
	}
	texts := 0
	for i := range c.schema.Fields {
		if len(c.schema.Fields[i].Categories) == 0 {
			if dst[i] = row.Numbers[i-texts]; math.IsInf(dst[i], 0) {
				return c.infinite(i)
			}
			continue
		}
		dst[i] = c.codes[texts].Value(row.Categories[texts])
		texts++
	}
	return nil
}

// A lazyConverter is made on first use, so that a program that names no fields need not link it.
type lazyConverter struct {
	once    sync.Once
	convert func(dst []float64, fields map[string]any) error
}

// fromFields converts one row of named values.
func (c *columns) fromFields(dst []float64, fields map[string]any) error {
	if c.sensor != nil {
		return errNeedsSamples
	}
	c.named.once.Do(func() { c.named.convert = dataset.NewConverter(c.schema).Convert })
	return c.named.convert(dst, fields)
}

// fromNewRow converts a row that may have new categories.
func (c *columns) fromNewRow(dst []float64, row Row, newcomers *dataset.Newcomers) error {
	if err := c.fromRow(dst, row); err != nil {
		return err
	}
	texts := row.Categories
	for j, field := range c.schema.Fields {
		if len(field.Categories) == 0 {
			continue
		}
		if math.IsNaN(dst[j]) {
			dst[j] = newcomers.Code(j, texts[0])
		}
		texts = texts[1:]
	}
	return nil
}

func (c *columns) infinite(field int) error {
	return fmt.Errorf("column %q is infinite: use NaN for a missing value", c.schema.Fields[field].Name)
}

// blockRows is the number of rows to handle at once: enough for full speed, and no more than some megabytes.
func (c *columns) blockRows() int { return max(1, min(240, 1<<20/max(c.width(), c.encoding.Width()))) }

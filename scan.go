package pith

import (
	"context"
	"io"

	"github.com/pith/pith/dataset"
)

// StreamOptions say how to answer for the rows of a file.
type StreamOptions struct {
	Strict bool     // a value that would get a warning is an error, which names its line and column
	Copy   []string // any columns of the file, by name or number from 1, whose text comes with each answer

	// Start, if set, gets the names of the copied columns before the first answer.
	Start func(copied []string)
	// Flush, if set, is called when every row so far has been answered, and
	// the next may have to be waited for. Its error ends the work.
	Flush func() error
}

// A block is some rows of a file.
type block struct {
	rows     int
	values   []float64
	warnings []dataset.Warnings
	copied   []string  // an equal number for each row
	labels   []string  // if they were asked for
	targets  []float64 // the labels again, if they are numbers
	lines    []int
}

func (b *block) add(s *dataset.Scanner, labelled bool) {
	b.rows++
	b.values, b.lines = append(b.values, s.Row()...), append(b.lines, s.Line())
	b.warnings, b.copied = append(b.warnings, s.Warnings()), append(b.copied, s.Copied()...)
	if labelled {
		b.labels, b.targets = append(b.labels, s.Label()), append(b.targets, s.Target())
	}
}

// deliver gives any rows to do, and forgets them.
func (b *block) deliver(ctx context.Context, do func(*block) error) error {
	if err := ctx.Err(); err != nil || b.rows == 0 {
		return err
	}
	err := do(b)
	*b = block{0, b.values[:0], b.warnings[:0], b.copied[:0], b.labels[:0], b.targets[:0], b.lines[:0]}
	return err
}

// fill delivers the rest of a scanner's rows, that many at a time, and returns
// its notices. The rows before a bad one are delivered before its error is returned.
func (b *block) fill(ctx context.Context, s *dataset.Scanner, labelled bool, rows int, do func(*block) error) (notices []string, err error) {
	for more := true; more; {
		if more = s.Scan(); more {
			b.add(s, labelled)
		}
		if b.rows == rows || !more {
			if err := b.deliver(ctx, do); err != nil {
				return nil, err
			}
		}
	}
	return s.Notices(), s.Err()
}

// each calls do for each row, until it fails or the context ends.
func (b *block) each(ctx context.Context, do func(i int, copied []string) error) error {
	n := len(b.copied) / b.rows
	for i := range b.rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := do(i, b.copied[i*n:][:n:n]); err != nil {
			return err
		}
	}
	return nil
}

// scan calls do for each block of rows of a file, and returns the reader's notices.
func (c *columns) scan(ctx context.Context, r io.Reader, labelled bool, do func(*block) error) (notices []string, err error) {
	scanner, err := dataset.NewScanner(r, c.schema, labelled)
	if err != nil {
		return nil, err
	}
	return new(block).fill(ctx, scanner, labelled, c.blockRows(), do)
}

// stream is like scan, but holds no row back while it waits for another.
func (c *columns) stream(ctx context.Context, r io.Reader, o StreamOptions, do func(*block) error) (notices []string, err error) {
	b := new(block)
	scanner, err := dataset.NewScannerWith(r, c.schema, dataset.ScanOptions{Strict: o.Strict, Copy: o.Copy, BeforeWait: func() error {
		if err := b.deliver(ctx, do); err != nil {
			return err
		}
		if o.Flush != nil {
			if err := o.Flush(); err != nil {
				return err
			}
		}
		return ctx.Err() // the last answer may have ended it
	}})
	if err != nil {
		return nil, err
	}
	if o.Start != nil {
		o.Start(scanner.CopiedNames())
	}
	return b.fill(ctx, scanner, false, c.blockRows(), do)
}

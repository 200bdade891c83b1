package pith

import (
	"context"
	"io"
	"reflect"
	"slices"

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

// scanOptions are those for a file whose rows are to be answered as they arrive.
func (o StreamOptions) scanOptions(ctx context.Context) dataset.ScanOptions {
	return dataset.ScanOptions{Strict: o.Strict, Copy: o.Copy, BeforeWait: func() error {
		if o.Flush != nil && ctx.Err() == nil {
			if err := o.Flush(); err != nil {
				return err
			}
		}
		return ctx.Err() // the last answer may have ended it
	}}
}

// A stream is what becomes of the rows of a file. Each gets an answer, of some numbers or a place.
type stream[T any] struct {
	*columns
	answerSize int                             // in elements
	answer     func(dst []T, values []float64) // for some rows, on any thread

	// Either each gets the answers in order, or format prints them on any thread, for w to get in order.
	each   func(b *dataset.Block, row int, answer []T) error
	format func(dst []byte, b *dataset.Block, row int, answer []T) []byte
	w      io.Writer
}

// read answers for the rows of a file, and returns the scanner's notices.
func (s stream[T]) read(ctx context.Context, r io.Reader, o StreamOptions) (notices []string, err error) {
	scanner, err := dataset.NewScannerWith(r, s.schema, o.scanOptions(ctx))
	if err != nil {
		return nil, err
	}
	if o.Start != nil {
		o.Start(scanner.CopiedNames())
	}
	return s.scan(ctx, scanner)
}

// scan is like read, for a file that is open.
func (s stream[T]) scan(ctx context.Context, scanner *dataset.Scanner) (notices []string, err error) {
	const (
		blockBytes   = 2 << 20 // of values, answers and their text, at most
		printedBytes = 16      // of a number
	)
	rowBytes := 8*s.width() + s.answerSize*(int(reflect.TypeFor[T]().Size())+printedBytes)
	err = scanner.Blocks(s.threads, blockBytes/rowBytes, func() dataset.Handler { return &answers[T]{stream: s, ctx: ctx} })
	switch {
	case err == nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && scanner.Err() == nil:
		return nil, err
	}
	return scanner.Notices(), err
}

// answers holds those for one block at a time.
type answers[T any] struct {
	stream[T]
	ctx  context.Context
	all  []T
	text []byte
}

func (a *answers[T]) of(row int) []T { return a.all[row*a.answerSize:][:a.answerSize:a.answerSize] }

func (a *answers[T]) Prepare(b *dataset.Block) {
	a.all, a.text = slices.Grow(a.all[:0], b.Rows()*a.answerSize)[:b.Rows()*a.answerSize], a.text[:0]
	for lo := 0; lo < b.Rows() && a.ctx.Err() == nil; lo += a.blockRows() {
		hi := min(lo+a.blockRows(), b.Rows())
		a.answer(a.all[lo*a.answerSize:hi*a.answerSize], b.Values[lo*a.width():hi*a.width()])
		for row := lo; row < hi && a.format != nil; row++ {
			a.text = a.format(a.text, b, row, a.of(row))
		}
		a.text = slices.Grow(a.text, len(a.text)/hi*(b.Rows()-hi)) // at once, which leaves less garbage
	}
}

func (a *answers[T]) Deliver(b *dataset.Block) (err error) {
	if err = a.ctx.Err(); err == nil && a.format != nil {
		_, err = a.w.Write(a.text)
		return err
	}
	for row := 0; row < b.Rows() && err == nil; row++ {
		if err = a.ctx.Err(); err == nil {
			err = a.each(b, row, a.of(row))
		}
	}
	return err
}

// copiedCells returns those of a row.
func copiedCells(b *dataset.Block, row int) []string {
	if len(b.Copied) == 0 {
		return nil
	}
	n := len(b.Copied) / b.Rows()
	return b.Copied[row*n:][:n:n]
}

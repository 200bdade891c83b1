package fit

import (
	"context"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/series"
	"github.com/pith/pith/tensor"
)

// A Series is the samples behind the rows of a job, and how to learn from them.
type Series struct {
	Channels       []string
	Examples       []series.Example // one for each row
	Quick, Compact bool
	Budget         int // the most bytes of flash for the integer form and its features, or 0
}

// A SeriesResult is a model that reads the features of a bank. Its importance is that of each channel.
type SeriesResult struct {
	*Result
	Bank  *series.Bank   // only the features that the model reads
	Table *dataset.Table // the job's, with those as its columns
}

// RunSeries does a job whose table has labels but no columns, and whose plan is left open.
func RunSeries(ctx context.Context, job Job, q Request, s Series) (*SeriesResult, error) {
	e, labels := kernels.NewEngine(job.Threads), *job.Table
	withColumns := func(columns []dataset.Column) *dataset.Table {
		t := labels
		t.Columns = columns
		return &t
	}
	bank := series.Overview(s.Examples)
	job.Table, job.Plan = withColumns(bank.Columns(e, s.Channels, s.Examples)), Plan{plain: true, windows: true} // enough to find related rows by
	p, err := newProblem(e, job)
	if err != nil {
		return nil, err
	}

	rng := newRand(job.Seed, 2)
	bank = bank.Extend(s.Examples, s.features(), rng)
	p.Table = withColumns(bank.Columns(e, s.Channels, s.Examples))
	p.frame = encode.NewFrame(p.Table)
	c, err := newCourse(e, p, q, s, bank, rng)
	if err != nil {
		return nil, err
	}
	p.inputsByColumn = c.inputsByChannel
	p.Plan.recipes = func(Size) []Recipe { return nil }
	p.Plan.run = func(f *fitter, _ []Recipe) (*Result, error) { return c.contest(f) }
	r, err := p.solve(ctx, e)
	if err != nil {
		return nil, err
	}
	return c.trim(r)
}

// trim changes a result to one whose columns are only the features that it reads.
func (c *course) trim(r *Result) (_ *SeriesResult, err error) {
	kept, t := fieldsOf(r.Encoding), *c.Table
	bank := c.bank.Pick(kept)
	t.Columns = tensor.Elements(t.Columns, kept)
	for j, name := range bank.Names(c.Channels) {
		t.Columns[j].Name = name
	}
	r.Encoding, err = encodingOf(&t, r.Encoding.Parts().Inputs)
	return &SeriesResult{r, bank, &t}, err
}

// fieldsOf returns the field of each input.
func fieldsOf(e *encode.Encoding) (fields []int) {
	for _, source := range e.Sources() {
		fields = append(fields, source.Value)
	}
	return fields
}

// encodingOf returns the encoding that makes an input of each of a table's features. It keeps the inputs.
func encodingOf(t *dataset.Table, inputs []encode.Input) (*encode.Encoding, error) {
	schema := t.Schema()
	for j := range inputs {
		inputs[j].Field, schema.Fields[j].Extent = j, t.Columns[j].Extent()
	}
	return encode.New(encode.Parts{Schema: schema, Inputs: inputs})
}

// inputsByChannel returns the inputs that depend on each channel.
func (c *course) inputsByChannel(e *encode.Encoding) [][]int {
	inputs := make([][]int, len(c.Channels))
	for input, feature := range fieldsOf(e) {
		for _, channel := range c.bank.Reads(feature) {
			inputs[channel] = append(inputs[channel], input)
		}
	}
	return inputs
}

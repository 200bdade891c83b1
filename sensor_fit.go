package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/series"
)

// FitSeries chooses features for the examples of a log, and fits a model to them. Its importance is that of the channels.
func FitSeries(ctx context.Context, set *series.Set, o Options) (*Model, error) {
	if err := cmp.Or(o.Validate(), set.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	if o = o.withDefaults(); o.Paper {
		return nil, errors.New("the papers' recipe is for tables, not for logs")
	}
	if err := cmp.Or(checkLabel(set.Table), o.checkBalance(set.Table)); err != nil {
		return nil, err
	}
	channels := set.Sensor.Channels()
	s := fit.Series{Channels: channels, Examples: set.Examples, Quick: o.Quick, Compact: o.Compact, Budget: o.Budget}
	r, err := fit.RunSeries(ctx, o.job(set.Table), o.request(), s)
	if err != nil {
		return nil, publicError(err)
	}
	measured := r.Importance
	r.Importance = nil
	training := record(o.Method, r.Table, r.Result)
	training.Budget = o.Budget
	if training.Importance = rankColumns(channelTable(channels), measured); training.Estimate != nil {
		training.HeldOut = set.HeldOut
	}
	m := newModel(r.Model, slices.Clone(set.Table.Classes), training)
	m.sensor = newSensor(set, r.Bank)
	if o.Test == nil && o.TestFiles == nil {
		return m, nil
	}
	m.training.Estimate, err = m.test(ctx, o.Test, o.TestFiles)
	if m.training.HeldOut = "those of the test log"; err != nil {
		return nil, fmt.Errorf("the test log: %w", err)
	}
	return m, nil
}

func channelTable(channels []string) *dataset.Table {
	t := new(dataset.Table)
	for _, name := range channels {
		t.Columns = append(t.Columns, dataset.Column{Name: name})
	}
	return t
}

func newSensor(set *series.Set, bank *series.Bank) *sensor {
	s := &sensor{Sensor: set.Sensor}
	s.Columns, s.Bank = s.Columns.Clone(), bank
	return s
}

// FitSeriesMap is like [FitMap] for the examples of a log, which it describes by the level, the loudness and the pitch of each channel.
func FitSeriesMap(ctx context.Context, set *series.Set, o MapOptions) (*Map, error) {
	if err := cmp.Or(o.Validate(), set.Validate()); err != nil {
		return nil, err
	}
	bank, t := series.ChooseForMap(set.Examples), *set.Table
	t.Columns, t.Targets = bank.Columns(kernels.NewEngine(o.Threads), set.Sensor.Channels(), set.Examples), nil
	o.reserved, o.pooled = integer.FeatureCost(bank, set.Sensor.Window).Flash, true
	features := t.WithoutWildValues()
	for j := range features.Columns {
		features.Columns[j].Kept = true // one that rises steadily is no counter
	}
	m, err := FitMap(ctx, features, o)
	if err != nil {
		return nil, err
	}
	m.sensor = newSensor(set, bank)
	m.sensor.Columns.Numeric = false
	return m, nil
}

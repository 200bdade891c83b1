package series

import (
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
)

// An extractor computes the features of a bank. It is for one goroutine.
type extractor struct {
	bank   *Bank
	set    kernels.Set
	tracks []track // that some tap reads
	margin int     // the furthest that a tap reaches

	room    int // samples
	runs    []run
	signal  []float32 // a row of zeros, and a row for each track: a margin, room for the samples, and a margin
	scratch []int32
}

// A track is a channel, and what lies beyond its ends.
type track struct {
	channel int
	hold    bool
}

// A run is neighbouring features of one pool and part.
type run struct {
	lo, hi  int
	filters kernels.Filters
}

// newExtractor returns an extractor for a valid bank.
func (b *Bank) newExtractor() *extractor {
	x := &extractor{bank: b, set: kernels.Best(), scratch: make([]int32, b.Width())}
	for i := range b.Features {
		f := &b.Features[i]
		for k, c := range f.Channels {
			x.margin = max(x.margin, f.Step*max(f.Places[k], -f.Places[k]))
			if t := (track{c, f.Hold}); c != NoChannel && !slices.Contains(x.tracks, t) {
				x.tracks = append(x.tracks, t)
			}
		}
	}
	return x
}

// reserve makes room for examples of that many samples, for which extract then allocates nothing.
func (x *extractor) reserve(samples int) {
	if samples <= x.room {
		return
	}
	x.room, x.runs = max(samples, min(x.room+x.room/2, MaxSamples)), nil
	x.signal = make([]float32, (1+len(x.tracks))*x.stride())
	features := x.bank.Features
	filters := make([]kernels.Filter, len(features))
	for lo, i := 0, 0; i < len(features); i++ {
		f := &features[i]
		filters[i].Threshold = float32(f.Threshold)
		for k, c := range f.Channels {
			row := 1 + slices.Index(x.tracks, track{c, f.Hold})
			filters[i].Taps[k] = int32(row*x.stride() + x.margin + f.Places[k]*f.Step)
		}
		if i+1 == len(features) || features[i+1].Pool != f.Pool || features[i+1].Part != f.Part {
			x.runs, lo = append(x.runs, run{lo, i + 1, kernels.NewFilters(filters[lo : i+1])}), i+1
		}
	}
}

func (x *extractor) stride() int { return x.room + 2*x.margin }

// extract sets dst to the features of an example, given its rounded samples
// one after another. They may come in several parts, as those of a ring do.
func (x *extractor) extract(dst []float64, parts ...[]int16) {
	samples := x.load(parts)
	for _, r := range x.runs {
		x.pool(dst[r.lo:r.hi], &x.bank.Features[r.lo], r.filters, samples)
	}
}

// load fills the signal, and returns the number of samples.
func (x *extractor) load(parts [][]int16) (samples int) {
	channels := len(x.bank.Channels)
	for _, part := range parts {
		samples += len(part) / channels
	}
	x.reserve(samples)
	for i, t := range x.tracks {
		row, end := x.signal[(1+i)*x.stride():][:samples+2*x.margin], x.margin
		for _, part := range parts {
			for j := t.channel; j < len(part); j, end = j+channels, end+1 {
				row[end] = float32(part[j])
			}
		}
		if !t.hold {
			clear(row[end:])
			continue
		}
		first, last := row[x.margin], row[end-1]
		for j := range x.margin {
			row[j], row[end+j] = first, last
		}
	}
	return samples
}

// pool sets dst to the features of a run, which are like f. Every sum is a whole number below 2^53, so none is rounded.
func (x *extractor) pool(dst []float64, f *Feature, filters kernels.Filters, samples int) {
	how := [...]kernels.Pooling{Share: kernels.CountAbove, Mean: kernels.SumOutputs, Size: kernels.SumSizes, Peak: kernels.GreatestSize}[f.Pool]
	first, count := f.Part.of(samples)
	pooled := x.scratch[:len(dst)]
	clear(dst)
	for done := 0; done < count; done += kernels.MaxPooled {
		x.set.Pool(pooled, how, filters, x.signal[first+done:], min(count-done, kernels.MaxPooled))
		for i, v := range pooled {
			if f.Pool == Peak {
				dst[i] = max(dst[i], float64(v))
			} else {
				dst[i] += float64(v)
			}
		}
	}
	if f.Pool == Peak {
		return
	}
	unit := 1.0
	if f.Pool == Share {
		unit = FullShare
	}
	for i, total := range dst {
		dst[i] = math.Trunc(unit * total / float64(count))
	}
}

// EachRow calls use with the features of each of that many examples, on the engine's threads.
// levels returns the rounded samples of an example, and may use the room of dst.
func (b *Bank) EachRow(e *kernels.Engine, examples int, levels func(dst []int16, example int) []int16, use func(example int, features []float64)) {
	const block = 8 // examples, whose features in a column fill a line of the cache
	workers := make([]struct {
		*extractor
		levels   []int16
		features []float64
	}, e.Threads())
	e.Each(arith.CeilDiv(examples, block), func(task, worker int) {
		w := &workers[worker]
		if w.extractor == nil {
			w.extractor, w.features = b.newExtractor(), make([]float64, b.Width())
		}
		for i := task * block; i < min((task+1)*block, examples); i++ {
			w.levels = levels(w.levels, i)
			w.extract(w.features, w.levels)
			use(i, w.features)
		}
	})
}

// Columns returns the features of some examples as the columns of a table, given the names of the channels.
func (b *Bank) Columns(e *kernels.Engine, channels []string, examples []Example) []dataset.Column {
	columns := make([]dataset.Column, b.Width())
	for j, name := range b.Names(channels) {
		columns[j] = dataset.Column{Name: name, Numbers: make([]float64, len(examples)), Kept: true}
	}
	levels := func(dst []int16, i int) []int16 { return b.Levels(dst, examples[i]) }
	b.EachRow(e, len(examples), levels, func(i int, features []float64) {
		for j, v := range features {
			columns[j].Numbers[i] = v
		}
	})
	return columns
}

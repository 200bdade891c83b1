package series

// A Cost is what the features of a stream take on a Cortex-M0+, built by gcc -Os, beside the model that reads them.
type Cost struct {
	Flash        int // bytes of code and constants
	Stack        int // bytes, with the features themselves
	State        int // bytes that the caller keeps between samples
	Instructions int // an estimate, for one answer
}

// Cost returns that of a stream with a window of that many samples.
//
// The stream keeps a ring of the window's levels, and computes all features when an answer is due.
// A feature is a byte for each tap (its channel and place), one for its step, one for its pool,
// part and hold, and two for its threshold. With over 31 channels a tap takes two bytes.
func (b *Bank) Cost(window int) Cost {
	const (
		codeBytes, channelBytes = 800, 8
		frameBytes, counters    = 160, 8 // of the stack, and of the state
		perFeature, perOutput   = 750, 38
	)
	featureBytes := 8
	if len(b.Channels) > 31 {
		featureBytes += 4
	}
	c := Cost{
		Flash: codeBytes + channelBytes*len(b.Channels) + featureBytes*b.Width(),
		Stack: frameBytes + 4*b.Width(),
		State: (2*len(b.Channels)*window+3)&^3 + counters,
	}
	var instructions int64
	for i := range b.Features {
		_, outputs := b.Features[i].Part.of(window)
		instructions += perFeature + perOutput*int64(outputs)
	}
	c.Instructions = int(min(instructions, 1e9))
	return c
}

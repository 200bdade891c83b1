package kernels

import (
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// PatchUnits is the number of units that [Engine.Nearest] measures at once.
const PatchUnits = patchUnits

// A Codebook is a set of moving points, the units, prepared for [Engine.Nearest].
// They lie in slots, which make up patches, which make up regions.
type Codebook struct {
	centre        []float32
	slots         []Pick // the last unit also fills those that are left over
	regionPatches int

	units   tensor.Matrix
	panels  tensor.Matrix // of the patches, one after another, as internal/gen/search.go describes
	radius  float32       // the largest distance of a unit from the centre
	moves   []float32     // of each slot, in the last update
	falls   []float32     // no more than minus the largest move in each region
	updates int
}

// NewCodebook returns a codebook for [Engine.Update] to fill. Its slots take the units in the given order, which should put
// like units into one region, a run of so many patches. Rounding is least for rows and units that lie around the centre.
func NewCodebook(order []int32, regionPatches int, centre []float32) *Codebook {
	patches := arith.CeilDiv(len(order), patchUnits)
	c := &Codebook{
		centre: centre, units: tensor.Matrix{Rows: len(order)}, regionPatches: regionPatches,
		panels: tensor.New(patches*(len(centre)+2), patchUnits),
		moves:  make([]float32, patches*patchUnits), falls: make([]float32, arith.CeilDiv(patches, regionPatches)),
	}
	touched(c.panels.Data)
	for slot := range c.moves {
		unit := order[min(slot, len(order)-1)]
		c.slots = append(c.slots, Pick{Row: unit, Other: unit})
	}
	return c
}

func (c *Codebook) patches() int { return len(c.slots) / patchUnits }

func (c *Codebook) panel(patch int) span {
	return span{c.panels.Data, patchUnits}.from(patch*(len(c.centre)+2), 0)
}

// squares returns minus the squared distance from the centre to each unit of a patch.
func (c *Codebook) squares(patch int) []float32 {
	return c.panel(patch).from(len(c.centre), 0).data[:patchUnits]
}

// Update moves the units of c to the rows of a matrix, which must then stay as it is during searches.
func (e *Engine) Update(c *Codebook, units tensor.Matrix) {
	const taskValues = 1 << 13
	patches, dims := c.patches(), len(c.centre)
	spanOf(&units, c.units.Rows, dims)
	tasks := max(1, min(e.Threads(), units.Rows*dims/taskValues))
	e.Each(tasks, func(task, worker int) {
		for patch := patches * task / tasks; patch < patches*(task+1)/tasks; patch++ {
			e.Worker(worker).install(c, patch, units)
		}
	})

	var square uint32 // negative numbers order by magnitude, as their bits do
	for patch := range patches {
		square = max(square, slices.Max(bitsOf(c.squares(patch))))
	}
	radius := sqrt(max(-math.Float32frombits(square), 0))
	for last, slot := c.squares(patches-1), units.Rows; slot < len(c.slots); slot++ {
		last[slot%patchUnits] = -infinity
	}
	gain, slack := 1+float32(dims+8)*roundoff, 2*roundoff*(radius+c.radius)+sqrt(underflow)
	for region, size := 0, c.regionPatches*patchUnits; region < len(c.falls); region++ {
		moves := c.moves[region*size : min((region+1)*size, len(c.moves))]
		c.falls[region] = -gain*math.Float32frombits(slices.Max(bitsOf(moves))) - slack
	}
	c.units, c.radius = units, radius
	c.updates++
}

func (e *Engine) install(c *Codebook, patch int, units tensor.Matrix) {
	dims, first := len(c.centre), patch*patchUnits
	rows, columns := e.strip.span(patchUnits, tensor.Stride(dims)), e.panel.span(dims, patchUnits)
	e.Gather(tensor.Matrix{Data: rows.data, Rows: patchUnits, Cols: dims, Stride: rows.stride}, units, c.slots[first:][:patchUnits])
	e.transposeSpan(columns, rows, patchUnits, dims, c.centre)
	e.installPatch(&rowArgs{rows: dims, a: columns, dst: c.panel(patch), c: span{c.moves[first:], 0}})
}

var infinity = float32(math.Inf(1))

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

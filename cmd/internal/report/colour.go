package report

import (
	"fmt"
	"math"
)

// A colour is 0xRRGGBB.
type colour uint32

const (
	ink   colour = 0x1c2430
	grey  colour = 0x8b94a1
	blank colour = 0xe9ecf0 // stands for a missing value
)

func (c colour) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

func (c colour) channel(shift int) float64 { return float64(c >> shift & 0xff) }

// textClass returns the class of text that is legible on c.
func (c colour) textClass() string {
	if 0.30*c.channel(16)+0.59*c.channel(8)+0.11*c.channel(0) < 128 {
		return "on-dark"
	}
	return "on-light"
}

// A ramp is a scale through evenly spaced colours. Lightness changes in one
// direction along each ramp, so reading it needs no colour vision.
type ramp []colour

var (
	viridis = ramp{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	blues   = ramp{0xdeebf7, 0x9ecae1, 0x4292c6, 0x08519c, 0x08306b}
	oranges = ramp{0xfee6ce, 0xfdae6b, 0xf16913, 0xa63603, 0x7f2704}
)

// shades is the number of distinct colours on a ramp. With few of them, many
// cells can share one path.
const shades = 32

// at returns the colour at t, from 0 to 1.
func (r ramp) at(t float64) colour {
	if !finite(t) {
		return blank
	}
	position := math.Round(min(max(t, 0), 1)*(shades-1)) / (shades - 1) * float64(len(r)-1)
	i := min(int(position), len(r)-2)
	var c colour
	for _, shift := range []int{16, 8, 0} {
		from, to := r[i].channel(shift), r[i+1].channel(shift)
		c |= colour(math.Round(from+(to-from)*(position-float64(i)))) << shift
	}
	return c
}

// palette is Okabe and Ito's set for colour-blind readers, then three of Paul
// Tol's colours. The palest come last, as they make poor lines.
var palette = []colour{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x332288, 0x882255, 0x999933, 0xf0e442}

// category returns the colour of category i, which is missing if negative.
// Colours repeat, so figures add numbers or dashes.
func category(i int) colour {
	if i < 0 {
		return blank
	}
	return palette[i%len(palette)]
}

package cli

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// AppendFloat32 appends the fewest digits that give x back, as strconv's format g does.
// It is faster for a probability, of which a row may have hundreds.
func AppendFloat32(dst []byte, x float32) []byte {
	n, decimals, ok := shortest(x)
	if !ok {
		return strconv.AppendFloat(dst, float64(x), 'g', -1, 32)
	}
	// Of the seven to nine digits, the first is taken apart and the rest fill a word.
	spare := 0
	for _, least := range [...]uint32{1e8, 1e7} {
		if n < least {
			spare++
		}
	}
	n *= [...]uint32{1, 10, 100}[spare]
	first, rest, zeros := '0'+byte(n/1e8), eightDigits(n%1e8), decimals+spare-9
	length := 8 - bits.LeadingZeros64(rest)/8
	rest |= 0x3030_3030_3030_3030
	if zeros < 4 {
		dst = append(append(dst, "0.000"...)[:len(dst)+len("0.")+zeros], first)
		return binary.LittleEndian.AppendUint64(dst, rest)[:len(dst)+length]
	}
	dst = binary.LittleEndian.AppendUint64(append(dst, first, '.'), rest)[:len(dst)+1+min(length, 1)+length]
	return append(dst, 'e', '-', '0'+byte((zeros+1)/10), '0'+byte((zeros+1)%10))
}

// shortest returns the decimal of the fewest digits, but for trailing zeros, that is nearer to x than to any
// other float32. It fails unless x is between 0 and 1, and whenever the rounding of a float64 could matter.
func shortest(x float32) (n uint32, decimals int, ok bool) {
	const fractionBits, doubt = 23, 1e-6
	b := math.Float32bits(x)
	if !(0x1p-126 < x && x < 1) || b%(1<<fractionBits) == 0 { // a power of two has a nearer neighbour below
		return 0, 0, false
	}
	// Scale x so that its neighbours are from 1 to 10 away. At most one multiple of 10 then stands for it.
	twos := 127 + fractionBits - int(b>>fractionBits)
	decimals = twos*78913>>18 + 1 // the factor is log10(2)
	scale := math.Pow10(decimals)
	v, reach := float64(x)*scale, scale*math.Float64frombits(uint64(1023-twos-1)<<52)
	unit, ten := int32(v+0.5), int32(v*0.1+0.5)*10
	miss := math.Abs(float64(ten) - v)
	ok = math.Abs(miss-reach) > doubt && math.Abs(float64(unit)-v) < 0.5-doubt
	if miss < reach {
		unit = ten
	}
	return uint32(unit), decimals, ok
}

// eightDigits returns the digits of n, a byte each and the first lowest, by halving them three times.
func eightDigits(n uint32) uint64 {
	w := uint64(n/10_000) | uint64(n%10_000)<<32
	hundreds := w * 5243 >> 19 & 0x0000_007f_0000_007f
	w = hundreds | (w-100*hundreds)<<16
	tens := w * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (w-10*tens)<<8
}

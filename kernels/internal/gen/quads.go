package main

// A zipper is a backend whose vectors consist of quads, groups of four lanes.
type zipper interface {
	backend
	// zip interleaves the low or the high halves of each quad of a and b, in pieces of 1 or 2 lanes.
	zip(a, b Vec, piece int, high bool) Vec
}

// transposeQuads treats the same quad of four vectors as a 4x4 matrix, and transposes each of these.
func transposeQuads(z zipper, r []Vec) []Vec {
	var columns []Vec
	for _, high := range []bool{false, true} {
		top, bottom := z.zip(r[0], r[1], 1, high), z.zip(r[2], r[3], 1, high)
		columns = append(columns, z.zip(top, bottom, 2, false), z.zip(top, bottom, 2, true))
	}
	return columns
}

// sumIntoQuad returns a vector whose lane i holds the sum of vs[i], for up to four vectors.
func sumIntoQuad(z zipper, lanes int, vs []Vec) Vec {
	fold := func(a, b Vec, piece int) Vec {
		return z.binary(add, z.zip(a, b, piece, false), z.zip(a, b, piece, true))
	}
	last := len(vs) - 1
	sums := fold(vs[0], vs[min(1, last)], 1)
	if len(vs) > 2 {
		sums = fold(sums, fold(vs[2], vs[last], 1), 2)
	} else {
		sums = z.binary(add, sums, z.swap(sums, 2))
	}
	for distance := lanes / 2; distance >= 4; distance /= 2 {
		sums = z.binary(add, sums, z.swap(sums, distance))
	}
	return sums
}

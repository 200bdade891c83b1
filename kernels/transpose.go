package kernels

import "github.com/pith/pith/tensor"

// Transpose sets dst[j,i] = src[i,j].
func (s Set) Transpose(dst, src tensor.Matrix) {
	s.transposeSpan(spanOf(&dst, src.Cols, src.Rows), spanOf(&src, src.Rows, src.Cols), src.Rows, src.Cols, nil)
}

// transposeSpan sets dst[j,i] = src[i,j] - shift[j]. A nil shift counts as zeros.
func (s Set) transposeSpan(dst, src span, rows, cols int, shift []float32) {
	lanes := geometries[s].lanes
	if rows < lanes || cols < 4 {
		transposeSlowly(dst, src, rows, cols, shift)
		return
	}
	// The kernel takes whole blocks. One that would cross an edge is moved back to end at it.
	var p rowArgs
	for j, width := 0, 0; j < cols; j += width {
		j = min(j, cols-4)
		width = min(cols-j, len(zeros)) &^ 3
		p.whole, p.tail, p.b.data = 0, width/4, zeros[:]
		if lanes > 4 {
			p.whole, p.tail = width>>geometries[s].laneBits, width&(lanes-1)/4
		}
		if shift != nil {
			p.b.data = shift[j:cols]
		}
		for i := 0; i < rows; i += p.rows {
			i = min(i, rows-lanes)
			p.rows, p.dst, p.a = min(rows-i, 1<<10)&^(lanes-1), dst.from(j, i), src.from(i, j)
			s.transpose(&p)
		}
	}
}

// transposeSlowly serves matrices that are smaller than the kernel's block.
func transposeSlowly(dst, src span, rows, cols int, shift []float32) {
	if rows < cols && shift == nil {
		for i := range rows {
			for j, v := range src.data[i*src.stride:][:cols] {
				dst.data[j*dst.stride+i] = v
			}
		}
		return
	}
	for j := range cols {
		var by float32
		if shift != nil {
			by = shift[j]
		}
		row := dst.data[j*dst.stride:][:rows]
		for i := range row {
			row[i] = src.data[i*src.stride+j] - by
		}
	}
}

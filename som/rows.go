package som

import (
	"errors"
	"fmt"
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// eachBlock passes the moments of successive blocks of rows, which are short enough for sums in float32.
func eachBlock(s kernels.Set, x tensor.Matrix, do func(first int, block tensor.Matrix, mean, variance []float32)) {
	const blockRows = 256
	mean, variance := make([]float32, x.Cols), make([]float32, x.Cols)
	for first := 0; first < x.Rows; first += blockRows {
		block := x.RowRange(first, min(first+blockRows, x.Rows))
		s.Moments(mean, variance, block)
		do(first, block, mean, variance)
	}
}

// checkRows refuses what no map can learn from, and reports whether any value is missing.
func checkRows(s kernels.Set, x tensor.Matrix) (gaps bool, err error) {
	if x.Rows == 0 || x.Cols == 0 {
		return false, errors.New("the data is empty: a map needs at least one row and one column")
	}
	eachBlock(s, x, func(first int, block tensor.Matrix, mean, variance []float32) {
		var size float32
		for k := range mean {
			size += mean[k]*mean[k] + variance[k]
		}
		if size < MaxValue { // so no value is near that, or NaN
			return
		}
		for i := 0; i < block.Rows && err == nil; i++ {
			err = checkRow(block.Row(i), first+i)
			gaps = gaps || incomplete(block.Row(i))
		}
	})
	return gaps, err
}

// checkRow takes the number of the row, from 0.
func checkRow(row []float32, number int) error {
	for j, v := range row {
		if v > MaxValue || v < -MaxValue {
			return fmt.Errorf("row %d, column %d holds %v: values must be finite and within ±%g", number+1, j+1, v, MaxValue)
		}
	}
	return nil
}

// columnMeans leaves out missing values. A column of nothing else has mean 0.
func columnMeans(s kernels.Set, x tensor.Matrix) []float32 {
	sums, counts, means := make([]float64, x.Cols), make([]int, x.Cols), make([]float32, x.Cols)
	eachBlock(s, x, func(_ int, block tensor.Matrix, mean, _ []float32) {
		for k, m := range mean {
			if m == m {
				sums[k], counts[k] = sums[k]+float64(m)*float64(block.Rows), counts[k]+block.Rows
				continue
			}
			for i := range block.Rows {
				if v := float64(block.Data[i*block.Stride+k]); !math.IsNaN(v) {
					sums[k], counts[k] = sums[k]+v, counts[k]+1
				}
			}
		}
	})
	for k := range means {
		means[k] = float32(sums[k] / float64(max(counts[k], 1)))
	}
	return means
}

func incomplete(row []float32) bool { return kernels.CountGaps(row) > 0 }

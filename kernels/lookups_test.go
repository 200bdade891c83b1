package kernels

import (
	"testing"

	"github.com/pith/pith/tensor"
)

func TestAddAndSpreadLookups(t *testing.T) {
	const entries, codes = 6, 3
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			var places Places
			positions := l.matrix(rows, codes, 0.01, entries-1.01)
			l.Locate(&places, positions, entries)
			uses := func(i, entry int) (count float64) {
				for _, position := range positions.Row(i) {
					if int(position) == entry {
						count++
					}
				}
				return count
			}

			table, start, dst := l.matrix(entries, cols, -1, 1).Clone(), l.matrix(rows, cols, -1, 1), l.output(rows, cols)
			dst.CopyFrom(start)
			l.AddLookups(dst, table, &places)
			l.check("AddLookups", dst, func(i, j int) (want, _ float64) {
				for entry := range entries {
					want += uses(i, entry) * at(table, entry, j)
				}
				return want + at(start, i, j), 1e-6
			})

			sums := tensor.New(entries, cols)
			l.SpreadLookups(sums, start, &places)
			l.check("SpreadLookups", sums, func(entry, j int) (want, _ float64) {
				for i := range rows {
					want += uses(i, entry) * at(start, i, j)
				}
				return want, 1e-6 * float64(rows)
			})
		})
	})
}

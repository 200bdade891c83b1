package dataset

// Originals returns for each row the first that has the same inputs. As for a [Splitter],
// a row is its own original if it repeats others only by chance, or is one of a crowd.
func (t *Table) Originals() []int32 {
	v := &survey{Table: t, rows: t.Rows(), hashes: hashRows(t)}
	links := newLinks(v.rows)
	links.join(v.equalRows(nil))
	return links.roots()
}

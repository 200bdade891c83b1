package net

import "github.com/pith/pith/tensor"

// Widen returns a copy of the network that has that many inputs. While the added ones, which come last, are 0, it answers as n does.
func (n Network) Widen(inputs int) Network {
	wide := n.Clone()
	wide[0] = remake(n[0], func(p Parameter) tensor.Matrix {
		rows, cols := p.Values.Rows, p.Values.Cols
		if p.rows == perInput {
			rows = inputs
		} else if p.cols == perInput {
			cols = inputs
		}
		return p.Values.Padded(rows, cols)
	})
	return wide
}

package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Memory is what a model keeps of its rows for the sake of updates: clusters of rows that its network sees
// alike, each with the mean and the deviation of their outlines (see [encode.Encoding.Outline]).
type Memory struct {
	Means, Deviations tensor.Matrix // a row for each cluster
	Recall
}

// Recall is the part of a [Memory] that is not a matrix.
type Recall struct {
	Shares []float32 `json:"shares"`         // of the rows, in each cluster
	Miss   float32   `json:"miss,omitempty"` // for numbers, the mean squared miss of the network's answers

	// Lookups count a label, in the form of an answer, as (label - Usual) * Unit. Both are absent without lookups.
	Usual []float32 `json:"usual,omitempty"`
	Unit  float32   `json:"unit,omitempty"`
}

// Moments returns the means, and below them the deviations.
func (m *Memory) Moments() tensor.Matrix {
	clusters := m.Means.Rows
	both := m.Means.Padded(2*clusters, m.Means.Cols)
	both.RowRange(clusters, both.Rows).CopyFrom(m.Deviations)
	return both
}

// Restore completes a memory of which a file gave the [Recall], if it had one, and reports
// whether the two suit outlines of that width and a network of that many outputs.
func (m *Memory) Restore(moments tensor.Matrix, width, outputs int) bool {
	if m.Shares == nil {
		m.Shares = []float32{1}
	}
	clusters := len(m.Shares)
	if clusters == 0 || moments.Rows != 2*clusters || moments.Cols != width || !moments.Finite() {
		return false
	}
	m.Means, m.Deviations = moments.RowRange(0, clusters), moments.RowRange(clusters, 2*clusters)
	return !slices.ContainsFunc(m.Shares, func(share float32) bool { return share < 0 || share > 2 }) && m.Miss >= 0 && (m.Usual == nil || len(m.Usual) == outputs)
}

// Finite reports whether no number of a model's encoding, network or memory has overflowed.
func (m Model) Finite() bool {
	_, err := encode.New(m.Encoding.Parts())
	return err == nil && m.Network.Validate() == nil && m.Memory.Moments().Finite() && m.Memory.Miss <= math.MaxFloat32
}

// leastMembers are the fewest rows that found a cluster, so that none gives a row away.
const leastMembers = 10

// remember returns the memory of a model that has learned a problem's table.
func (p *problem) remember(e *kernels.Engine, m Model) Memory {
	rows := tensor.Sample(p.Table.Rows(), describingRows)
	outlines := p.frame.Encode(e, m.Encoding.Outline(), rows)
	memory := Memory{}.with(e.Set, outlines, m.cluster(e, outlines, m.mostClusters(len(rows))), 1)
	if m.numeric() {
		answers := m.Network.Evaluate(e, m.inputs(outlines))
		for i, row := range rows {
			miss := answers.Row(i)[0] - m.Target.Encode(p.Table.Targets[row])
			memory.Miss += miss * miss / float32(len(rows))
		}
	}
	switch {
	case !m.Encoding.Trim().HasLookups():
	case m.numeric():
		memory.Usual, memory.Unit = []float32{m.Target.Encode(p.zScores.Offset)}, float32(m.Target.Scale/p.zScores.Scale)
	default:
		memory.Usual, memory.Unit = make([]float32, len(p.Table.Classes)), 1
		for _, row := range rows {
			memory.Usual[p.Table.Labels[row]] += 1 / float32(len(rows))
		}
	}
	return memory
}

// inputs returns those of some outlines.
func (m *Model) inputs(outlines tensor.Matrix) tensor.Matrix {
	x := tensor.New(outlines.Rows, m.Encoding.Width())
	m.Encoding.NewInventor(nil).Complete(x, outlines)
	return x
}

// mostClusters keeps the memory of that many rows small beside the network.
func (m *Model) mostClusters(rows int) int {
	const least, most, share = 4, 64, 0.2 // of the network's parameters
	affordable := int(share*float64(m.Network.Parameters())) / (2 * m.Encoding.Outline().Width())
	return max(1, min(max(affordable, least), most, rows/(2*leastMembers)))
}

// cluster returns the cluster of each of some outlines: that whose mean the network's last hidden layer finds most alike.
// To the memory's clusters it adds others, by k-means, up to that many in all.
func (m *Model) cluster(e *kernels.Engine, outlines tensor.Matrix, most int) []int {
	const rounds = 3
	hidden := m.Network[:max(1, len(m.Network)-1)]
	view := func(outlines tensor.Matrix) tensor.Matrix { return hidden.Evaluate(e, m.inputs(outlines)) }
	fixed := m.Memory.Means.Rows
	added := max(0, min(most-fixed, outlines.Rows/(2*leastMembers)), 1-fixed)
	points, means := view(outlines), m.Memory.Means.Padded(fixed+added, outlines.Cols)
	means.RowRange(fixed, means.Rows).CopyFrom(outlines.Sample(added))
	for round := 0; ; round++ {
		clusters := nearest(e, points, view(means))
		var kept []int
		for k, rows := range membersOf(clusters, means.Rows) {
			if k < fixed || len(rows) >= leastMembers || means.Rows == 1 {
				kept = append(kept, k)
			}
			if k >= fixed && len(rows) > 0 && round < rounds {
				copy(means.Row(k), momentsOf(e.Set, outlines.Pick(rows)).Mean)
			}
		}
		if len(kept) == means.Rows && (round >= rounds || added == 0) {
			return clusters
		}
		means = means.Pick(kept)
	}
}

// nearest returns the centre that is nearest to each point.
func nearest(e *kernels.Engine, points, centres tensor.Matrix) []int {
	columns, distances := tensor.New(centres.Cols, centres.Rows), tensor.New(points.Rows, centres.Rows)
	e.Transpose(columns, centres)
	e.Distances(&distances, &points, &columns, nil)
	winners := make([]int, points.Rows)
	for i := range winners {
		row := distances.Row(i)
		winners[i] = max(0, slices.Index(row, slices.Min(row)))
	}
	return winners
}

// membersOf returns the rows of each of that many clusters, given the cluster of each row.
func membersOf(clusters []int, count int) [][]int {
	members := make([][]int, count)
	for row, k := range clusters {
		members[k] = append(members[k], row)
	}
	return members
}

// padded returns a copy that zeros bring to that many clusters, and outlines of that width.
func (m Memory) padded(clusters, width int) Memory {
	m.Means, m.Deviations = m.Means.Padded(clusters, width), m.Deviations.Padded(clusters, width)
	m.Shares = slices.Concat(m.Shares, make([]float32, clusters-len(m.Shares)))
	return m
}

// with returns the memory that also has some outlines, each in the given cluster, as that share of all rows.
func (m Memory) with(s kernels.Set, outlines tensor.Matrix, clusters []int, share float32) Memory {
	count := max(m.Means.Rows, slices.Max(clusters)+1)
	next := m.padded(count, outlines.Cols)
	for k, rows := range membersOf(clusters, count) {
		added := share * float32(len(rows)) / float32(len(clusters))
		if next.Shares[k] = (1-share)*next.Shares[k] + added; len(rows) == 0 {
			continue
		}
		arrived, w := momentsOf(s, outlines.Pick(rows)), added/next.Shares[k]
		mean, deviation := next.Means.Row(k), next.Deviations.Row(k)
		for j, d := range arrived.Deviation {
			step := arrived.Mean[j] - mean[j]
			mean[j] += w * step
			deviation[j] = float32(math.Sqrt(float64((1-w)*deviation[j]*deviation[j] + w*d*d + w*(1-w)*step*step)))
		}
	}
	return next
}

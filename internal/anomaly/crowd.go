package anomaly

import "math"

// crowdShare is the share of the training rows that a row's crowd holds.
// Anomalies among the training rows get units of their own, but too few rows for a crowd.
const crowdShare = 0.2

// A crowd is the units nearest to a row.
type crowd struct {
	shares    []float32   // of a crowd, that each unit's rows make
	members   []neighbour // the farthest is last
	lastShare float32     // what the others leave for that one
}

// A neighbour has a unit's squared distance in its upper half and its number in the lower, so it compares by distance.
type neighbour uint64

func (n neighbour) unit() int       { return int(uint32(n)) }
func (n neighbour) square() float64 { return float64(math.Float32frombits(uint32(n >> 32))) }

// newCrowd takes the rows that each unit stands for.
func newCrowd(weights []float32) crowd {
	c, rows := crowd{members: make([]neighbour, len(weights))}, crowdShare*sum(weights)
	for _, weight := range weights {
		c.shares = append(c.shares, float32(float64(weight)/rows))
	}
	return c
}

// gather finds the members by quickselect, given the squared distance to each unit.
func (c *crowd) gather(squares []float32) {
	all := c.members[:len(squares)]
	for u, square := range squares {
		bits := max(int32(math.Float32bits(square)), 0) // rounding may have made it negative
		all[u] = neighbour(bits)<<32 | neighbour(u)
	}
	for lo, hi, wanted := 0, len(all), float32(1); ; {
		split, nearer := lo+partition(all[lo:hi]), float32(0)
		for _, n := range all[lo:split] {
			nearer += c.shares[n.unit()]
		}
		switch own := c.shares[all[split].unit()]; {
		case nearer >= wanted && split > lo:
			hi = split
		case nearer+own >= wanted || split+1 == hi:
			c.members, c.lastShare = all[:split+1], wanted-nearer
			return
		default:
			lo, wanted = split+1, wanted-nearer-own
		}
	}
}

// partition moves the nearer neighbours before the middle one, and returns its new place.
// It does not branch, since no branch could be predicted.
func partition(all []neighbour) (split int) {
	last := len(all) - 1
	pivot := all[last/2]
	all[last/2] = all[last]
	for i, n := range all[:last] {
		all[i], all[split] = all[split], n
		split += int((n - pivot) >> 63)
	}
	all[last], all[split] = all[split], pivot
	return split
}

// share returns a member's part of the crowd.
func (c *crowd) share(member int) float32 {
	if member == len(c.members)-1 {
		return c.lastShare
	}
	return c.shares[c.members[member].unit()]
}

// distances returns the squared distance to the nearest member, and the mean distance to all.
func (c *crowd) distances() (leastSquare, mean float64) {
	nearest := c.members[0]
	for i, member := range c.members {
		nearest, mean = min(nearest, member), mean+float64(c.share(i))*math.Sqrt(member.square())
	}
	return nearest.square(), mean
}

// Package metric sums up a model's answers to rows whose truth is known: how sure a
// mean over those rows is, how well scores rank them, and how far predictions bear out.
package metric

import "math"

// A Mean averages a value over rows that come in groups. Rows of one group may be
// related in any way, but groups are taken to be independent. The zero Mean has no rows.
type Mean struct {
	rows, groups float64
	sum, squares float64 // over rows

	// These are sums over the finished groups, where s is a group's sum and n its number of rows.
	ss, sn, nn float64
	s, n       float64 // of the open group
}

// Add puts a row into the open group.
func (m *Mean) Add(value float64) {
	m.s, m.n, m.squares = m.s+value, m.n+1, m.squares+value*value
}

// EndGroup finishes the open group. Only finished groups count.
func (m *Mean) EndGroup() {
	if m.n == 0 {
		return
	}
	m.rows, m.groups, m.sum = m.rows+m.n, m.groups+1, m.sum+m.s
	m.ss, m.sn, m.nn = m.ss+m.s*m.s, m.sn+m.s*m.n, m.nn+m.n*m.n
	m.s, m.n = 0, 0
}

// Groups returns the number of finished groups. The intervals need two.
func (m *Mean) Groups() int { return int(m.groups) }

func (m *Mean) value() float64 { return m.sum / m.rows }

// variance returns the cluster-robust variance of the mean.
func (m *Mean) variance() float64 {
	mean := m.value()
	return max(m.ss-2*mean*m.sn+mean*mean*m.nn, 0) / (m.rows * m.rows) * m.groups / (m.groups - 1)
}

// worth returns how many independent rows would give as sure a mean.
// If all values are equal there is no telling, and each group counts as one.
func (m *Mean) worth() float64 {
	spread := m.squares/m.rows - m.value()*m.value()
	if spread <= 0 {
		return m.groups
	}
	return min(max(spread/m.variance(), m.groups), m.rows)
}

// reach returns how many standard errors hold 95%: Student's t, by its expansion in the degrees of freedom.
func (m *Mean) reach() float64 {
	v := m.groups - 1
	return 1.95996 + (2.37227+(2.82250+(2.55585+1.58953/v)/v)/v)/v
}

// Interval returns a 95% confidence interval for the mean of values that are never negative.
func (m *Mean) Interval() (low, high float64) {
	margin := m.reach() * math.Sqrt(m.variance())
	return max(m.value()-margin, 0), m.value() + margin
}

// ShareInterval is like [Mean.Interval] for values of 0 or 1. It is Wilson's, which has a width even if all are 0.
func (m *Mean) ShareInterval() (low, high float64) {
	share, pull := m.value(), m.reach()*m.reach()/m.worth()
	margin := math.Sqrt(pull*share*(1-share) + pull*pull/4)
	return max((share+pull/2-margin)/(1+pull), 0), min((share+pull/2+margin)/(1+pull), 1)
}

// Margin returns half the width of a 95% interval for some other figure of the same rows, given
// its variance if they were independent. It supposes that the groups cost that figure as much as this mean.
func (m *Mean) Margin(variance float64) float64 {
	return m.reach() * math.Sqrt(variance*m.rows/m.worth())
}

// LogLoss returns the loss of a row whose true class got some probability. Like scikit-learn,
// it counts no probability as less than the epsilon of float32, so the loss is at most 15.9.
func LogLoss(probability float32) float64 {
	const epsilon = 1.0 / (1 << 23)
	return -math.Log(min(max(float64(probability), epsilon), 1-epsilon))
}

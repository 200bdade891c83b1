package encode

import (
	"math"
	"slices"
)

// A Target relates a number that is to be predicted to a network's answer:
//
//	value = Offset + Scale*answer
type Target struct {
	Offset float64 `json:"offset"`
	Scale  float64 `json:"scale"`
}

// Encode returns the answer that stands for a value, limited to ±[MaxInput].
func (t Target) Encode(value float64) float32 {
	return float32(min(max((value-t.Offset)/t.Scale, -MaxInput), MaxInput))
}

// Decode returns the value that an answer stands for.
func (t Target) Decode(answer float32) float64 { return t.Offset + float64(t.Scale*float64(answer)) }

// LearnTarget returns the target whose answers are the z-scores of some values.
func LearnTarget(values []float64) Target {
	var mean, widest, variance float64
	for _, v := range values {
		mean += (v - values[0]) / float64(len(values))
	}
	mean += values[0]
	for _, v := range values {
		widest = max(widest, math.Abs(v-mean))
	}
	if widest == 0 {
		return Target{mean, math.SmallestNonzeroFloat32}
	}
	for _, v := range values {
		variance += (v - mean) / widest * ((v - mean) / widest) / float64(len(values))
	}
	return Target{mean, widest * math.Sqrt(variance)}
}

// LearnAmount returns the target whose answers are never negative and have mean 1,
// and the skewness of the values. They count from 0 if that is near, and otherwise from their least.
func LearnAmount(values []float64) (t Target, skewness float64) {
	standard, least := LearnTarget(values), slices.Min(values)
	for _, v := range values {
		z := float64(standard.Encode(v))
		skewness += z * z * z / float64(len(values))
	}
	if least < 0 || least > standard.Offset-least {
		t.Offset = least
	}
	t.Scale = standard.Offset - t.Offset
	return t, skewness
}

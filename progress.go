package pith

// Progress tells how far some long work has come.
type Progress struct {
	Done float64 // from 0 to 1

	// These are set after each epoch in which the returned network learns from all its rows.
	Epoch          int     // from 1
	Loss           float64 // on the training rows: the mean cross-entropy, or half the mean squared miss of a scaled number
	ValidationLoss float64 // 0 unless the recipe stops early
}

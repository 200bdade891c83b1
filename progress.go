package pith

// Progress tells how far some long work has come.
type Progress struct {
	Done float64 // from 0 to 1

	// These are set for each epoch of the returned network. Those in which it competed with others come together, once it has won.
	Epoch          int     // from 1
	Loss           float64 // on the training rows: the mean cross-entropy, or half the mean squared miss of a scaled number
	ValidationLoss float64 // 0 unless the recipe stops early
}

package pith

// Progress tells how far some long work has come.
type Progress struct {
	Done float64 // from 0 to 1

	// These are set after each epoch in which the returned network learns the classes.
	Epoch          int     // from 1
	Loss           float64 // mean cross-entropy on the training rows
	ValidationLoss float64 // 0 unless the recipe stops early
}

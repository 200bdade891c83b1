package pith

import (
	"sync"
)

// Progress tells how far some long work has come.
type Progress struct {
	Done float64 // from 0 to 1

	// These are set after each epoch in which the returned network learns the classes.
	Epoch          int     // from 1
	Loss           float64 // mean cross-entropy on the training rows
	ValidationLoss float64 // 0 unless the recipe stops early
}

// A meter combines the progress of some tasks of equal size. Only task 0 tells of its epochs.
type meter struct {
	mutex    sync.Mutex
	callback func(Progress)
	done     []float64
	total    float64
}

func newMeter(callback func(Progress), tasks int) *meter {
	return &meter{callback: callback, done: make([]float64, tasks)}
}

func (m *meter) report(task int, p Progress) {
	if m.callback == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.total, m.done[task] = m.total+p.Done-m.done[task], p.Done
	if task > 0 {
		p = Progress{}
	}
	p.Done = min(m.total/float64(len(m.done)), 1)
	m.callback(p)
}

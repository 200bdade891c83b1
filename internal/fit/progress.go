package fit

import "sync"

// Progress is as package pith explains.
type Progress struct {
	Done                 float64
	Epoch                int
	Loss, ValidationLoss float64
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

package fit

import (
	"sync"

	"github.com/pith/pith/net"
)

// Progress is as package pith explains.
type Progress struct {
	Done                 float64
	Epoch                int
	Loss, ValidationLoss float64
}

// A meter stands for a share of a job. It serves one goroutine, but shares its total with others.
type meter struct {
	total       *total
	share, done float64 // of the job, and of that share
}

type total struct {
	sync.Mutex
	callback func(Progress) // or nil
	done     float64
}

func newMeter(callback func(Progress)) *meter {
	return &meter{total: &total{callback: callback}, share: 1}
}

// split hands a part of what is left to n meters of equal size.
func (m *meter) split(part float64, n int) []meter {
	meters, taken := make([]meter, n), part*(1-m.done)
	for i := range meters {
		meters[i] = meter{total: m.total, share: m.share * taken / float64(n)}
	}
	if n > 0 {
		m.done += taken
	}
	return meters
}

// report takes p.Done as how far the meter's own share has come.
func (m *meter) report(p Progress) {
	t := m.total
	if t.callback == nil {
		return
	}
	t.Lock()
	defer t.Unlock()
	t.done, m.done = t.done+m.share*(p.Done-m.done), p.Done
	p.Done = min(t.done, 1)
	t.callback(p)
}

// follow makes some training fill the rest of the meter. Only that of the returned network tells of its epochs,
// which come after some earlier ones.
func (m *meter) follow(c *net.Config, returned bool, earlier int) {
	from, epochs := m.done, float64(c.Epochs)
	c.Progress = func(e net.Epoch) {
		p := Progress{Done: from + (1-from)*float64(e.Number)/epochs}
		if returned {
			p.Epoch, p.Loss, p.ValidationLoss = earlier+e.Number, e.Loss, e.Validation.Loss
		}
		m.report(p)
	}
}

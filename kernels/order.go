package kernels

import "sync/atomic"

// InOrder makes one call of [Engine.Each] or [Engine.Once] begin its tasks in order, where each worker
// would otherwise have a range of them. That suits a few tasks of unequal length, the longest first.
func InOrder(do func(task, worker int)) func(task, worker int) {
	var begun atomic.Int64
	return func(_, worker int) { do(int(begun.Add(1))-1, worker) }
}

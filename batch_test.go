package pith

import "testing"

func TestBatchesGetWorkersByTheirWorkAndWithinTheLimit(t *testing.T) {
	m, err := FitCSV(t.Context(), "testdata/iris.csv", Options{Quick: true})
	if err != nil {
		t.Fatal(err)
	}
	const many = 1 << 20
	if small, large := m.batchWorkers(2*m.blockRows()), m.batchWorkers(many); small > 1 || large < 16 {
		t.Errorf("two blocks get %d workers, and a million rows %d", small, large)
	}
	if limited := m.WithThreads(3); limited.batchWorkers(many) != 3 || m.threads != 0 {
		t.Errorf("a limit of 3 gives %d workers, and leaves the original with a limit of %d", limited.batchWorkers(many), m.threads)
	}
}

package cli

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestOnlyTheFirstCollectionIsPutOff(t *testing.T) {
	read := func(name string) uint64 {
		samples := []metrics.Sample{{Name: name}}
		metrics.Read(samples)
		return samples[0].Value.Uint64()
	}
	const percent = "/gc/gogc:percent"
	usual := read(percent)
	t.Setenv("GOGC", "")
	putOffCollection()
	if goal := read("/gc/heap/goal:bytes"); goal < 30<<20 {
		t.Errorf("the first collection is due at %d bytes", goal)
	}
	for start := time.Now(); read(percent) != usual; runtime.GC() {
		if time.Since(start) > time.Minute {
			t.Fatalf("GOGC stays at %d", read(percent))
		}
	}
}

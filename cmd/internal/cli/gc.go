package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// PutOffCollection lets the heap reach 32 MB before garbage is first collected, unless GOGC is set.
// A short job that is busy on every processor would otherwise stop for three collections on the way.
var PutOffCollection = sync.OnceFunc(putOffCollection)

func putOffCollection() {
	const room, usualRoom = 32 << 20, 4 << 20
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(100 * room / usualRoom)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

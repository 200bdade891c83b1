//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives f the owner and group of another file. Only root may give a
// file away, but any member of the group may keep that.
func copyOwner(f *os.File, from fs.FileInfo) {
	const unchanged = -1
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		f.Chown(unchanged, int(stat.Gid))
	}
}

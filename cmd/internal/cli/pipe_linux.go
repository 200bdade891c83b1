package cli

import (
	"io"
	"os"
	"syscall"
)

// widenPipe lets the writer of a pipe get further ahead, so that one read has rows for several threads.
// It does nothing to other files, or if the system refuses.
func widenPipe(r io.Reader) {
	const size = 1 << 20 // the usual limit
	if f, ok := r.(*os.File); ok {
		if raw, err := f.SyscallConn(); err == nil {
			raw.Control(func(fd uintptr) { syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, size) })
		}
	}
}

package dataset

import (
	"fmt"
	"io"
	"io/fs"
)

// mayWait reports whether reading r could wait for a writer.
func mayWait(r io.Reader) bool {
	switch r := r.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		info, err := r.Stat()
		return err != nil || !info.Mode().IsRegular()
	case io.Seeker, interface{ Len() int }:
		return false
	}
	return true
}

// A pipe holds what one read gave, so that its user knows when the next byte may have to be waited for.
type pipe struct {
	r              io.Reader
	beforeWait     func() error
	buffer, unread []byte
	err            error // of r
}

func (p *pipe) isDrained() bool { return len(p.unread) == 0 && p.err == nil }

// await returns when there are unread bytes, or with the reason why none will come.
func (p *pipe) await() error {
	const mostBytes = 4 << 20
	if p.isDrained() {
		if err := p.beforeWait(); err == io.EOF {
			return fmt.Errorf("%w", err) // it is not the end of the file
		} else if err != nil {
			return err
		}
		var n int
		n, p.err = readSome(p.r, p.buffer)
		if p.unread = p.buffer[:n]; n == len(p.buffer) && n < mostBytes {
			p.buffer = make([]byte, 2*n) // a fast writer can keep more threads busy
		}
	}
	if len(p.unread) > 0 {
		return nil
	}
	return p.err
}

// next takes up to n of the unread bytes.
func (p *pipe) next(n int) []byte {
	b := p.unread[:min(n, len(p.unread))]
	p.unread = p.unread[len(b):]
	return b
}

package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// A file is judged by its head, which on a pipe may take hours to arrive. So a
// scanner may start early, on the lines that have come. It judges them again
// when a row does not fit and when the head is complete. If a row that it has
// given would then be read otherwise, that is an error.

// An earlyStart is the state of a scanner until its head is complete.
type earlyStart struct {
	opener
	given []string // the fingerprint of each row so far
	stale bool     // the head has grown since it was judged
}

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

// openEarly reads no more of the head than it takes to read the first row, or to be sure that it cannot be read.
func (o opener) openEarly() (*Scanner, error) {
	h, next := o.head, o.head.next
	h.next = func() (string, error) {
		if err := o.BeforeWait(); err == io.EOF {
			return "", fmt.Errorf("%w", err) // it is not the end of the file
		} else if err != nil {
			return "", err
		}
		return next()
	}
	const mostTries = maxTitleRows + 2 // for a header and a row
	for tries := 0; !h.complete(); {
		if h.lines > 0 && tries < mostTries {
			if tries++; o.canStart() {
				break
			}
		}
		if _, err := h.extend(); err != nil {
			return nil, err
		}
	}
	s, err := o.open()
	if err == nil && !h.complete() {
		s.early = &earlyStart{opener: o}
	}
	return s, err
}

// canStart takes a fault as final only in a row that has the columns of a header
// with known names. Any other may lie in a title.
func (o opener) canStart() bool {
	src, err := o.head.source()
	if err != nil {
		return false
	}
	if s, err := o.openSource(src); err == nil && s.scanRow() {
		return true
	}
	return src.named && len(src.sample) > 0 && len(src.sample[0].cells) <= len(src.header)
}

func (s *Scanner) scanEarly() bool {
	e := s.early
	for !s.scanRow() {
		var err error
		switch cause := s.src.err; {
		case cause == io.EOF:
			s.src.unread, err = e.head.extend()
			if s.src.err, e.stale = nil, true; err == nil && !e.head.complete() {
				continue
			}
		case e.stale:
		case s.unsettled, errors.Is(cause, errOpenQuote):
			_, err = e.head.extend()
		default:
			s.early = nil
			return false
		}
		if err == nil {
			err = e.rejudge(s)
		}
		if err != nil {
			s.src.err, s.early = err, nil
			return false
		}
		if s.early == nil {
			return s.scanRow()
		}
	}
	e.given = append(e.given, s.fingerprint())
	return true
}

// rejudge replaces s with a scanner that knows all of the head so far, and has come as far.
func (e *earlyStart) rejudge(s *Scanner) error {
	fresh, err := e.open()
	if err != nil {
		return err
	}
	more := fresh.src.more
	fresh.src.more = nil
	for i, given := range e.given {
		if !fresh.scanRow() || fresh.fingerprint() != given {
			return cmp.Or(fresh.Err(), fmt.Errorf("row %d was answered as it arrived, but later lines show that it was misread; "+
				"write the columns, numbers and dates as the training file did, or read from a file and not a pipe", i+1))
		}
	}
	if fresh.src.more, e.stale = more, false; !e.head.complete() {
		fresh.early = e
	}
	*s = *fresh
	return nil
}

func (s *Scanner) fingerprint() string {
	return fmt.Sprintf("%d %v %q %v %q", s.Line(), s.row, s.Label(), s.target, s.copied)
}

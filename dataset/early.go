package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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

// openEarly reads no more of the head than it takes to read the first row, or to be sure that it cannot be read.
func (o opener) openEarly() (*Scanner, error) {
	h := o.head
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
		switch cause := s.err; {
		case cause == io.EOF:
			s.src.unread, err = e.head.extend()
			if s.err, s.current.err, e.stale = nil, nil, true; err == nil && !e.head.complete() {
				continue
			}
		case e.stale:
		case s.current.unsettled, errors.Is(cause, errOpenQuote):
			_, err = e.head.extend()
		default:
			s.early = nil
			return false
		}
		if err == nil {
			err = e.rejudge(s)
		}
		if err != nil {
			s.err, s.early = err, nil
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
	rest := fresh.src.rest
	fresh.src.rest = nil
	for i, given := range e.given {
		if !fresh.scanRow() || fresh.fingerprint() != given {
			return cmp.Or(fresh.Err(), fmt.Errorf("row %d was answered as it arrived, but later lines show that it was misread; "+
				"write the columns, numbers and dates as the training file did, or read from a file and not a pipe", i+1))
		}
	}
	if fresh.src.rest, e.stale = rest, false; !e.head.complete() {
		fresh.early = e
	}
	*s = *fresh
	return nil
}

func (s *Scanner) fingerprint() string {
	return fmt.Sprintf("%d %v %q %v %q", s.Line(), s.row, s.Label(), s.Target(), s.Copied())
}

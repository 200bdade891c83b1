package dataset

// A Handler does something with one [Block] after another. A block is valid from the start of
// Prepare to the end of Deliver, but its strings may be kept.
type Handler interface {
	// Prepare may run on any goroutine, while other handlers are at work.
	Prepare(*Block)
	// Deliver runs on the goroutine that called [Scanner.Blocks], in the order of the file.
	Deliver(*Block) error
}

// Blocks gives the remaining rows to handlers, of which it makes a few for each thread.
// It uses at most that many threads, or with 0 all processors, and gives a handler about mostRows at most.
// The rows before a bad one are delivered before its error is returned, as are all that have
// arrived before the scanner waits for a pipe. An error from a handler ends the work.
func (s *Scanner) Blocks(threads, mostRows int, newHandler func() Handler) error {
	// Rows that came before the head was complete may yet be judged again, so they go one by one.
	var h Handler
	for (s.early != nil || s.next < s.current.rows() || s.current.err != nil) && s.Scan() {
		if h == nil {
			h = newHandler()
		}
		row := s.current.slice(s.next-1, s.next)
		h.Prepare(&row)
		if err := h.Deliver(&row); err != nil {
			return err
		}
	}
	s.src.chunkBytes = min(s.src.chunkBytes, max(mostRows, 1)*s.src.width) // a cell takes a byte at least
	r := relay{threads: threadCount(threads), newJob: func() job {
		return &scanJob{conversion: s.newConversion(), scanner: s, handler: newHandler()}
	}}
	for s.err == nil {
		if err := r.run(); err != nil && s.err == nil {
			return err
		}
	}
	return s.Err()
}

// A scanJob takes a chunk to a handler.
type scanJob struct {
	*conversion
	scanner *Scanner
	handler Handler
}

func (j *scanJob) take(mayWait bool) bool { return j.source.take(&j.chunk, mayWait) }

func (j *scanJob) work() {
	if j.convert(); j.Rows() > 0 {
		j.handler.Prepare(&j.Block)
	}
}

func (*scanJob) step(int) {}

func (j *scanJob) deliver() error {
	if j.Rows() > 0 {
		j.scanner.note(j.conversion, j.Rows())
		if err := j.handler.Deliver(&j.Block); err != nil {
			return err
		}
	}
	j.scanner.err = j.err
	return j.err
}

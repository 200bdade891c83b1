package atomicfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
)

// overwriteWith overwrites dst with what write produces, by way of the
// system's temporary directory or, if that takes no file, of memory alone.
func (dst destination) overwriteWith(write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	temp, err := os.CreateTemp("", "pith-*.tmp")
	if err == nil {
		err = complete(temp, func(w io.Writer) error {
			_, err := w.Write(content.Bytes())
			return err
		})
	}
	if err != nil {
		return dst.overwrite(content.Bytes())
	}
	return dst.overwriteFrom(temp.Name())
}

// overwriteFrom overwrites dst with a temporary file, which it removes only on success.
func (dst destination) overwriteFrom(temp string) error {
	content, err := os.ReadFile(temp)
	if err == nil {
		err = dst.overwrite(content)
	}
	if err != nil {
		return fmt.Errorf("%w; the new content is kept in %s", withoutPath(err), temp)
	}
	os.Remove(temp)
	return nil
}

// overwrite changes the content of the existing file. What lies beyond the old
// end goes first, so that a full disk shows before any old byte is lost.
func (dst destination) overwrite(content []byte) error {
	f, err := os.OpenFile(dst.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	oldSize, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	overlap := min(oldSize, int64(len(content)))
	if _, err := f.Write(content[overlap:]); err != nil {
		f.Truncate(oldSize)
		return err
	}
	if _, err := f.WriteAt(content[:overlap], 0); err != nil {
		return err
	}
	return cmp.Or(f.Truncate(int64(len(content))), f.Sync(), f.Close())
}

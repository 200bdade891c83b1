// Package atomicfile writes files so that a crash or a full disk leaves either the previous
// content or the new one. That rests on renaming, which Go promises to be atomic only on Unix.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// Write replaces the file at path with what write produces. The new content
// goes to a temporary file, which takes the place of the old one once it is on
// disk. Only a killed process leaves that file behind.
//
// A file that may be written but not replaced, such as one that is bind-mounted
// or in another user's directory, is overwritten once the content is complete.
// That is not atomic, so if it fails the error says where a copy was kept.
//
// Write keeps an existing file's permissions and, as far as the process may,
// its owner and group. It follows symbolic links, and writes straight through
// to a device, a pipe or an open descriptor such as /dev/stdout. Its errors are
// of type [*fs.PathError] and name path.
func Write(path string, write func(io.Writer) error) error {
	dst, err := locate(path)
	switch {
	case err != nil:
	case dst.stream:
		err = dst.writeThrough(write)
	default:
		err = dst.replace(write)
	}
	return blame(path, err)
}

// Check returns the error that [Write] would meet before writing its first
// byte, so that a program can fail before long work. It changes nothing, and
// takes devices and pipes on trust, since opening them has effects.
func Check(path string) error {
	dst, err := locate(path)
	if err != nil || dst.stream {
		return blame(path, err)
	}
	temp, err := dst.createTemp()
	switch err {
	case nil:
		discard(temp)
	case errClosedDirectory:
		return nil
	}
	return blame(path, err)
}

func (dst destination) writeThrough(write func(io.Writer) error) error {
	// Appending respects a shell's >> behind /dev/stdout.
	f, err := os.OpenFile(dst.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := fill(f, write); err != nil {
		return err
	}
	return f.Close()
}

func (dst destination) replace(write func(io.Writer) error) error {
	temp, err := dst.createTemp()
	if err == errClosedDirectory {
		return dst.overwriteWith(write)
	} else if err != nil {
		return err
	}
	if err := complete(temp, write); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), dst.path); err != nil {
		return dst.overwriteFrom(temp.Name())
	}
	// Make the rename durable too, on the systems that can.
	if dir, err := os.Open(filepath.Dir(dst.path)); err == nil {
		dir.Sync()
		dir.Close()
	}
	return nil
}

// errClosedDirectory says that a file may be written, but none created beside it.
var errClosedDirectory = errors.New("the directory is not writable")

// createTemp creates an empty file that is fit to be renamed to dst. Unlike
// [os.CreateTemp], it lets the umask decide a new file's permissions.
func (dst destination) createTemp() (*os.File, error) {
	perm := fs.FileMode(0o666)
	if dst.previous != nil {
		// A rename would get around a file's write protection.
		f, err := os.OpenFile(dst.path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		f.Close()
		perm = dst.previous.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(dst.path), ".pith-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	switch {
	case dst.previous == nil:
	case err == nil:
		temp.Chmod(perm) // undoes the umask, if the file system has permissions
		copyOwner(temp, dst.previous)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		err = errClosedDirectory
	}
	return temp, err
}

// complete leaves temp closed and on disk with what write produces, or else removes it.
func complete(temp *os.File, write func(io.Writer) error) error {
	done := false
	defer func() {
		if !done { // also if write panics
			discard(temp)
		}
	}()
	if err := fill(temp, write); err != nil {
		return err
	}
	err := cmp.Or(temp.Sync(), temp.Close())
	done = err == nil
	return err
}

func discard(temp *os.File) {
	temp.Close()
	os.Remove(temp.Name())
}

// fill runs write on f. A failure of f takes precedence over whatever write
// made of it.
func fill(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriter(f)
	err := write(w)
	if failure := w.Flush(); failure != nil {
		return failure
	}
	return err
}

// blame restates err in terms of the caller's path, which may not be the one
// that the system saw.
func blame(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: withoutPath(err)}
}

func withoutPath(err error) error {
	if e, ok := err.(*fs.PathError); ok {
		return e.Err
	}
	return err
}

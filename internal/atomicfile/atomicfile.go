// Package atomicfile writes files so that a crash or a full disk leaves either
// the previous content or the new one, never a part.
package atomicfile

import (
	"bufio"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// Write replaces the file at path with what write produces. The new content
// goes to a temporary file, which takes the place of the old one once it is on
// disk. Only a killed process leaves that file behind.
//
// Write keeps an existing file's permissions and follows symbolic links. It
// writes straight through to a device, a pipe or an open descriptor such as
// /dev/stdout. Its errors are of type [*fs.PathError] and name path.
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
	if err == nil {
		discard(temp)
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
	if err != nil {
		return err
	}
	defer discard(temp) // finds nothing after the rename
	if err := fill(temp, write); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), dst.path); err != nil {
		return err
	}
	// Make the rename durable too, on the systems that can.
	if dir, err := os.Open(filepath.Dir(dst.path)); err == nil {
		dir.Sync()
		dir.Close()
	}
	return nil
}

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
	if err == nil && dst.previous != nil {
		temp.Chmod(perm) // undoes the umask, if the file system has permissions
	}
	return temp, err
}

func discard(temp *os.File) {
	temp.Close()
	os.Remove(temp.Name())
}

// fill runs write on f. A failure of f takes precedence over whatever write
// made of it.
func fill(f *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(f)
	err := write(buffer)
	if failure := buffer.Flush(); failure != nil {
		return failure
	}
	return err
}

// blame restates err in terms of the caller's path, which may not be the one
// that the system saw.
func blame(path string, err error) error {
	switch e := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = e.Err
	case *os.LinkError:
		err = e.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

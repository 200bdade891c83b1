package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is the longest chain of symbolic links that Linux follows.
const maxLinks = 40

// A destination is what a path leads to.
type destination struct {
	path     string
	previous fs.FileInfo // the regular file at path, if there is one
	stream   bool        // path must be written through, not replaced
}

// locate follows path through symbolic links, even to a file that does not
// exist yet.
func locate(path string) (destination, error) {
	if path == "" {
		return destination{}, fs.ErrNotExist
	}
	previous, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return destination{}, err
	case previous.IsDir():
		return destination{}, errors.New("is a directory")
	case !previous.Mode().IsRegular():
		return destination{path: path, stream: true}, nil
	}

	for range maxLinks + 1 {
		// Cleaning before the links are resolved would misread "link/..".
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return destination{}, err
		}
		path = filepath.Join(dir, name)
		if previous != nil && holdsDescriptors(dir) {
			return destination{path: path, stream: true}, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return destination{path: path, previous: previous}, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return destination{}, errors.New("too many levels of symbolic links")
}

// holdsDescriptors reports whether dir lists a process's open files.
// /dev/stdout leads there, and looks like a regular file when redirected to one.
func holdsDescriptors(dir string) bool {
	return dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd"
}

//go:build !linux

package cli

import "io"

func widenPipe(io.Reader) {}

// Package guard allocates memory for tests of assembly, so that a read or a
// write outside it crashes.
package guard

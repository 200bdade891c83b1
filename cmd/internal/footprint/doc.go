// Package footprint holds the tests of how much pith adds to a program.
package footprint

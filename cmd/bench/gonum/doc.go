// Package gonum benchmarks the portable kernels beside gonum's Sgemm. It is a
// module of its own, so that pith does not depend on gonum. To compare plain Go
// with plain Go, on one thread:
//
//	go test -tags noasm -cpu 1 -bench .
package gonum

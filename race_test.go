//go:build race

package pith_test

const raceDetector = true

// Package testdata builds the tables and the published results into the
// programs that rerun the papers' experiments, so that these work anywhere.
package testdata

import _ "embed"

// Iris is iris.csv.
//
//go:embed iris.csv
var Iris string

// Spam is spam.csv.
//
//go:embed spam.csv
var Spam string

// Published is published.json.
//
//go:embed published.json
var Published []byte

package dataset

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

// FuzzRead checks that any text gives a consistent table or a one-line error.
func FuzzRead(f *testing.F) {
	for _, text := range spellings() {
		f.Add(text, false)
	}
	f.Add("when,n\n2024-01-31,1\n2024-02-01,many\n", true)
	f.Fuzz(func(t *testing.T, text string, unlabelled bool) {
		table, err := Read(strings.NewReader(text), Options{Unlabelled: unlabelled})
		if err != nil {
			wantError(t, err, "")
			return
		}
		if err := table.ValidateUnlabelled(); err != nil {
			t.Error(err)
		}
		if !unlabelled && (len(table.Labels)+len(table.Targets) != table.Rows() || slices.Contains(table.Labels, -1)) {
			t.Errorf("%d labels for %d rows", len(table.Labels), table.Rows())
		}
		for _, c := range table.Columns {
			if len(c.Numbers)+len(c.Codes) != table.Rows() ||
				slices.ContainsFunc(c.Numbers, func(v float64) bool { return math.IsInf(v, 0) }) ||
				slices.ContainsFunc(c.Codes, func(code int32) bool { return int(code) >= len(c.Categories) }) {
				t.Errorf("inconsistent column %+v", c)
			}
		}
	})
}

// FuzzScanner checks that any schema and text give valid rows or a one-line error.
func FuzzScanner(f *testing.F) {
	for _, text := range spellings() {
		schema, _ := json.Marshal(mustRead(f, text, Options{}).Schema())
		f.Add(schema, text, true)
	}
	f.Fuzz(func(t *testing.T, data []byte, text string, labelled bool) {
		var schema Schema
		if json.Unmarshal(data, &schema) != nil {
			return
		}
		s, err := NewScanner(strings.NewReader(text), schema, labelled)
		if err != nil {
			wantError(t, err, "")
			return
		}
		for s.Scan() {
			for j, v := range s.Row() {
				if n := len(schema.Fields[j].Categories); math.IsInf(v, 0) || n > 0 && v >= float64(n) {
					t.Errorf("line %d, field %d is %v", s.Line(), j, v)
				}
			}
		}
	})
}

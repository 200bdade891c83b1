package dataset

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// lengthened repeats all but the first line of a text, until it would be read in several chunks.
func lengthened(text string) string {
	const wanted = 50 << 10
	_, rows, _ := strings.Cut(text, "\n")
	return text + strings.Repeat(rows, wanted/max(len(rows), 16))
}

// FuzzRead checks that any text gives a one-line error or a consistent table or log, whatever the number of threads.
func FuzzRead(f *testing.F) {
	withProcessors(f, 3)
	for _, text := range spellings() {
		f.Add(text, false, false, false)
	}
	for _, long := range []bool{false, true} {
		f.Add("when,n\n2024-01-31,1\n2024-02-01,many\n", true, long, false)
		f.Add("a,b,c,y\n1.5,\"two\nlines\",$3,u\n-2e3,x,NA,v\n", false, long, false)
		f.Add("take,millis,x,label\na,0,1.5,up\na,20,,up\nb,0,-2,\nb,20,3,down\n", false, long, true)
		f.Add("x,%,label\n1.5,3,up\n2.5,1,up\n0.5,2,down\n", false, long, true) // a name of no words
		f.Add("0 1.5 7\n10 2.5 8\n20 0.5 7\n", true, long, true)
	}
	f.Fuzz(func(t *testing.T, text string, unlabelled, long, asLog bool) {
		if long {
			text = lengthened(text)
		}
		read := func(threads int) (*Table, error) {
			o := LogOptions{Options: Options{Unlabelled: unlabelled, Threads: threads}}
			if !asLog {
				return Read(strings.NewReader(text), o.Options)
			}
			if strings.HasPrefix(text, "take") {
				o.Recording = "1"
			}
			log, err := ReadLog(strings.NewReader(text), o)
			if err != nil {
				return nil, err
			}
			if err := log.Validate(); err != nil {
				t.Fatal(err)
			}
			return &log.Table, nil
		}
		table, err := read(1)
		shared, sharedErr := read(3)
		if fmt.Sprint(err) != fmt.Sprint(sharedErr) || err == nil && (contents(table) != contents(shared) || !slices.Equal(table.Notices, shared.Notices)) {
			t.Errorf("1 thread and 3 read it differently, with the errors %v and %v", err, sharedErr)
		}
		if err != nil {
			wantError(t, err, "")
		} else if !asLog {
			checkConsistent(t, table, unlabelled)
		}
	})
}

func checkConsistent(t *testing.T, table *Table, unlabelled bool) {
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
}

// FuzzScanner checks that any schema and text give valid rows or a one-line error, and as many rows in blocks on several threads.
func FuzzScanner(f *testing.F) {
	withProcessors(f, 3)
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
		rows := 0
		for ; s.Scan(); rows++ {
			for j, v := range s.Row() {
				if n := len(schema.Fields[j].Categories); math.IsInf(v, 0) || n > 0 && v >= float64(n) {
					t.Errorf("line %d, field %d is %v", s.Line(), j, v)
				}
			}
		}
		var inBlocks []string
		again, _ := NewScanner(strings.NewReader(text), schema, labelled)
		err = again.Blocks(3, 2, func() Handler { return &recorder{all: &inBlocks} })
		if len(inBlocks) != rows || fmt.Sprint(err) != fmt.Sprint(s.Err()) {
			t.Errorf("%d rows and the error %v, but in blocks %d and %v", rows, s.Err(), len(inBlocks), err)
		}
	})
}

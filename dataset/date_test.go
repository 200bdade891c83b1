package dataset

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func day(month time.Month, day int) float64 {
	return float64(time.Date(2024, month, day, 0, 0, 0, 0, time.UTC).Unix())
}

func TestDatesAgreeWithPackageTime(t *testing.T) {
	for layout, o := range map[string]order{
		time.DateOnly: "", time.DateTime: "", time.RFC3339Nano: "", time.RFC1123Z: "", "2006/1/2 15:04": "", "2006.01.02": "",
		"2006-01-02 15:04:05 -07:00": "", "2006-01-02 15:04:05.000 -0700 UTC": "", "2006-01-02 15:04Z07": "", "2006-01-02 3:04:05 PM": "",
		"2 Jan 2006": "", "January 2, 2006, 3pm": "", "Monday, 2 January 2006": "", "02-Jan-06": "", "2006-Jan-02": "", "02Jan2006": "",
		"02/01/2006": dayFirst, "2.1.2006 15:04": dayFirst, "1/2/06 3:04 PM": monthFirst, "01-02-2006": monthFirst,
	} {
		checkProperty(t, func(seconds int32, nanoseconds uint16, quarters int8) bool {
			zone := time.FixedZone("", int(quarters%50)*15*60)
			cell := time.Unix(int64(seconds), int64(nanoseconds)).In(zone).Format(layout)
			want, _ := time.Parse(layout, cell)
			got, ok := notation{kind: dateKind, order: o}.parse(cell)
			return ok && got == float64(want.Unix())+float64(want.Nanosecond())/1e9
		})
	}
	if got, ok := (notation{kind: dateKind}).parse("Sept. 1st, 2024"); !ok || got != day(9, 1) {
		t.Errorf("got %v, %v", got, ok)
	}
	for _, cell := range []string{
		"2023-02-29", "2024-13-01", "2024-00-10", "2024-01-00", "13/13/2024", "2024-01", "1.2.3", "1.13.10", "1 2 2024", "1/2-2024", "Jan Feb 2024",
		"2024-01-31T", "2024-01-31 25:00", "2024-01-31 10:60", "2024-01-31 13:00 PM", "2024-01-31 10:00 CET", "2024-01-31 10:00+", "2024-01-31-7",
	} {
		if isDate(cell) {
			t.Errorf("%q passes for a date", cell)
		}
	}
}

func TestTimesOfDay(t *testing.T) {
	table := mustRead(t, cellsOf("00:01", "9:30:15.25", "12:00 AM", "12:30 p.m.", "1PM", "24:00"), Options{})
	if got := fmt.Sprint(table.Columns[0].Numbers, table.Layout.Times, table.Layout.Dates); got != "[60 34215.25 0 45000 46800 86400] [v] []" {
		t.Errorf("got %s", got)
	}
	wantNotice(t, table.Notices, "1 column of times of day")
	got, _, err := scan("v,x\n2:00 PM,1\n14,1\n", table.Schema(), false)
	if got != "[50400 1]" {
		t.Errorf("got %s", got)
	}
	wantError(t, err, `"14" is not a time of day`)
}

func TestDatesAfterManyBlanks(t *testing.T) {
	table := mustRead(t, cellsOf(append(times(9000, ""), "None", "2024-01-31")...), Options{})
	if got := table.Columns[0].Numbers[8999:]; !sameNumbers(got, []float64{math.NaN(), math.NaN(), day(1, 31)}) || table.Layout.Dates == nil {
		t.Errorf("got %v in a layout of %+v", got, table.Layout)
	}
}

func TestTheWholeColumnSettlesTheOrder(t *testing.T) {
	for last, first := range map[string]float64{"31/01/2024": day(2, 1), "01/31/2024": day(1, 2)} {
		table := mustRead(t, cellsOf(append(times(9000, "01/02/2024"), last)...), Options{})
		if want := append(slices.Repeat([]float64{first}, 9000), day(1, 31)); !slices.Equal(table.Columns[0].Numbers, want) {
			t.Errorf("%s does not settle the dates above it", last)
		}
		wantNotice(t, table.Notices, quote(last)+" on line 9002 shows")

		var saved Schema
		data, _ := json.Marshal(table.Schema())
		if err := json.Unmarshal(data, &saved); err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]string{
			"v,x\n01/02/2024,1\n":               fmt.Sprint([]float64{first, 1}),
			"v,x\n2024-01-31,1\n":               fmt.Sprint([]float64{day(1, 31), 1}),
			"v,x\n03/04/2024,1\n13/04/2024,1\n": fmt.Sprintf("%v%v", []float64{day(4, 3), 1}, []float64{day(4, 13), 1}),
		} {
			if got, _, err := scan(text, saved, false); got != want || err != nil {
				t.Errorf("%q: got %s and error %v, want %s", text, got, err, want)
			}
		}
		_, _, err := scan("v,x\n13/04/2024,1\n04/13/2024,1\n", saved, false)
		wantError(t, err, "like the other dates")
	}
}

func TestUnsettledDatesAreNeverGuessed(t *testing.T) {
	for cell, cause := range map[string]string{"01/02/2024": "whether the day or the month comes first", "31/01/24": "the day or the year"} {
		text := cellsOf(cell, cell)
		table := mustRead(t, text, Options{})
		if table.Columns[0].Name == "v" {
			t.Errorf("%s is read", cell)
		}
		wantNotice(t, table.Notices, cause)
		_, err := Read(strings.NewReader(text), Options{Keep: []string{"v"}})
		wantError(t, err, `Options{Dates: "day-first"}`)
	}

	table := mustRead(t, cellsOf("01/02/24", "31/01/24"), Options{Dates: "day-first"})
	if got := table.Columns[0].Numbers; !slices.Equal(got, []float64{day(2, 1), day(1, 31)}) || table.Layout.DayFirst == nil {
		t.Errorf("got %v in a layout of %+v", got, table.Layout)
	}
	wantNotice(t, table.Notices, "from 1969 to 2068")

	_, err := Read(strings.NewReader(cellsOf("31/01/2024", "01/31/2024")), Options{})
	wantError(t, err, `line 3, column "v": "01/31/2024" is not day-first like the other dates; write them all the same way (the order is that of "31/01/2024" on line 2)`)
	_, _, err = scan("v,x\n01/02/2024,1\n", mustRead(t, cellsOf("2024-01-30", "2024-01-31"), Options{}).Schema(), false)
	wantError(t, err, "needs an order of day and month")
}

func BenchmarkParseDate(b *testing.B) {
	for name, cell := range map[string]string{"day": "2024-01-31", "zone": "2024-01-31T09:30:00+01:00", "ambiguous": "1/2/2024 9:30 PM"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parseDate(cell)
			}
		})
	}
}

package dataset

import (
	"math"
	"strings"
	"time"
)

// An order says which of day and month comes first in a date such as
// 01/02/2024. Its values are those of [Options.Dates].
type order string

const (
	unknownOrder order = ""
	dayFirst     order = "day-first"
	monthFirst   order = "month-first"
)

// firstShortYear starts the century of two-digit years, as in POSIX.
const firstShortYear = 1969

// A date holds a cell's seconds since 1970 in each order, or NaN where there is
// no such day. They are the same if the year comes first or the month is named.
type date struct {
	dayFirst, monthFirst float64
	shortYear            bool // it has two digits
}

// in returns the date's value. Without an order, it must have only one.
func (d date) in(o order) (float64, bool) {
	switch o {
	case dayFirst:
		return d.dayFirst, !math.IsNaN(d.dayFirst)
	case monthFirst:
		return d.monthFirst, !math.IsNaN(d.monthFirst)
	}
	return d.dayFirst, d.dayFirst == d.monthFirst
}

// onlyOrder returns the order that the date calls for, if it calls for one.
func (d date) onlyOrder() order {
	switch {
	case math.IsNaN(d.monthFirst):
		return dayFirst
	case math.IsNaN(d.dayFirst):
		return monthFirst
	}
	return unknownOrder
}

// mayStartWithYear reports whether the date is like 24/01/31, which shows no order.
func (d date) mayStartWithYear() bool { return d.shortYear && d.onlyOrder() == dayFirst }

// parseDate reads a date, with or without a time. A time with no zone is in UTC.
func parseDate(s string) (d date, ok bool) {
	day, s, ok := cutDay(s)
	if !ok {
		return d, false
	}
	var clock time.Duration
	if s != "" {
		if clock, s, ok = cutClock(strings.TrimLeft(s, "T, ")); !ok {
			return d, false
		}
		offset, ok := parseZone(s)
		if !ok {
			return d, false
		}
		clock -= offset
	}
	d = date{dayFirst: seconds(day.year, day.month, day.day, clock), shortYear: day.shortYear}
	if d.monthFirst = d.dayFirst; day.swappable {
		d.monthFirst = seconds(day.year, day.day, day.month, clock)
	}
	return d, !math.IsNaN(d.dayFirst) || !math.IsNaN(d.monthFirst)
}

func isDate(s string) bool {
	_, ok := parseDate(s)
	return ok
}

// startsLikeDate also accepts a day that does not exist, and any time after it.
func startsLikeDate(s string) bool {
	day, _, ok := cutDay(s)
	return ok && !day.shortYear
}

// seconds returns the seconds from 1970 to a time of a day, or NaN if there is no such day.
func seconds(year, month, day int, clock time.Duration) float64 {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || t.Day() != day {
		return math.NaN()
	}
	t = t.Add(clock)
	return float64(t.Unix()) + float64(t.Nanosecond())/float64(time.Second)
}

// A writtenDay is the part of a date before its time. It may not exist.
type writtenDay struct {
	year, month, day int
	swappable        bool // month and day may be the other way round
	shortYear        bool
}

// cutDay reads a day such as 2024-01-31, 31/01/2024, 31-Jan-24 or
// Wed, January 31, 2024 from the start of s.
func cutDay(s string) (d writtenDay, rest string, ok bool) {
	if len(s) < len("1Jan24") {
		return d, "", false
	}
	if word, rest := cutLetters(s); numberOf(word, weekdays) > 0 {
		s = strings.TrimLeft(rest, ", ")
	}
	first, s := cutDayPart(s)
	separator, s := cutSeparator(s)
	second, s := cutDayPart(s)
	nextSeparator, s := cutSeparator(s)
	third, s := cutDigits(s)
	if first == "" || second == "" || third == "" || s != "" && s[0] != ' ' && s[0] != 'T' && s[0] != ',' {
		return d, "", false
	}

	day, month, year := first, second, third
	switch {
	case !isDigit(first[0]):
		month, day = first, second
	case len(first) == len("2024"):
		year, day = first, third
	default:
		d.swappable = isDigit(second[0])
	}
	if isDigit(month[0]) {
		d.month = valueOf(month)
		ok = len(month) <= 2 && separator == nextSeparator && (separator == "-" || separator == "/" || separator == ".")
	} else {
		d.month = numberOf(month, months)
		ok = d.month > 0
	}
	d.day, d.year, d.shortYear = valueOf(day), valueOf(year), len(year) == 2
	if d.shortYear {
		d.year = firstShortYear + (d.year+100-firstShortYear%100)%100
		d.swappable = d.swappable && (separator != "." || d.month <= 12) // 1.13.10 is a version
	}
	return d, s, ok && isDigit(day[0]) && len(day) <= 2 && (d.shortYear || len(year) == len("2024"))
}

// cutDayPart reads a word, or digits and any ending as in 1st.
func cutDayPart(s string) (part, rest string) {
	if part, rest = cutDigits(s); part == "" {
		return cutLetters(s)
	}
	switch ending, after := cutLetters(rest); ending {
	case "st", "nd", "rd", "th":
		return part, after
	}
	return part, rest
}

func cutSeparator(s string) (separator, rest string) {
	i := 0
	for i < len(s) && (s[i] == '-' || s[i] == '/' || s[i] == '.' || s[i] == ',' || s[i] == ' ') {
		i++
	}
	return s[:i], s[i:]
}

func cutLetters(s string) (letters, rest string) {
	i := 0
	for i < len(s) && isASCIILetter(s[i]) {
		i++
	}
	return s[:i], s[i:]
}

var (
	months   = []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}
	weekdays = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
)

// numberOf returns the place, from 1, of the name that word spells or abbreviates, or else 0.
func numberOf(word string, names []string) int {
	if len(word) < len("Jan") {
		return 0
	}
	for i, name := range names {
		if len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) {
			return i + 1
		}
	}
	return 0
}

package dataset

import (
	"strings"
	"time"
)

// parseTime reads a time of day, as seconds since midnight.
func parseTime(s string) (float64, bool) {
	clock, rest, ok := cutClock(s)
	return clock.Seconds(), ok && rest == ""
}

func isTime(s string) bool {
	_, ok := parseTime(s)
	return ok
}

// cutClock reads a time such as 09:30, 9:30:15.25 or 9 PM from the start of s.
func cutClock(s string) (clock time.Duration, rest string, ok bool) {
	hours, s := cutDigits(s)
	if hours == "" || len(hours) > 2 {
		return 0, "", false
	}
	minutes, s, hasMinutes := cutSixtieths(s)
	seconds, s, hasSeconds := cutSixtieths(s)
	clock = minutes*time.Minute + seconds*time.Second
	if hasSeconds && len(s) > 1 && (s[0] == '.' || s[0] == ',') && isDigit(s[1]) {
		var fraction string
		fraction, s = cutDigits(s[1:])
		for i, unit := 0, time.Second/10; i < len(fraction); i, unit = i+1, unit/10 {
			clock += time.Duration(fraction[i]-'0') * unit
		}
	}
	hour := time.Duration(valueOf(hours))
	if start, rest, found := cutHalfDay(s); found {
		return start + hour%12*time.Hour + clock, rest, 1 <= hour && hour <= 12
	}
	clock += hour * time.Hour
	return clock, s, hasMinutes && clock <= 24*time.Hour
}

// cutSixtieths reads a colon and two digits, if s starts with them.
func cutSixtieths(s string) (n time.Duration, rest string, found bool) {
	if len(s) < len(":00") || s[0] != ':' || !isDigit(s[1]) || s[1] > '5' || !isDigit(s[2]) {
		return 0, s, false
	}
	return time.Duration(valueOf(s[1:3])), s[3:], true
}

var halfDays = [...]struct {
	name  string
	start time.Duration
}{{"am", 0}, {"pm", 12 * time.Hour}, {"a.m.", 0}, {"p.m.", 12 * time.Hour}}

// cutHalfDay reads AM or PM, and returns the time at which it starts.
func cutHalfDay(s string) (start time.Duration, rest string, found bool) {
	if s == "" {
		return 0, "", false
	}
	s = strings.TrimLeft(s, spaces)
	for _, half := range halfDays {
		if n := len(half.name); len(s) >= n && strings.EqualFold(s[:n], half.name) {
			return half.start, s[n:], true
		}
	}
	return 0, "", false
}

// parseZone reads what may follow the time in a date: nothing, Z, UTC, GMT or
// an offset. A name such as CET can be ambiguous, so it passes only after an offset.
func parseZone(s string) (offset time.Duration, ok bool) {
	s = strings.TrimPrefix(s, " ")
	for _, name := range [...]string{"Z", "UTC", "GMT"} {
		s = strings.TrimPrefix(s, name)
	}
	negative, unsigned := cutSign(s)
	if unsigned == s {
		return 0, s == ""
	}
	hours, s := cutDigits(unsigned)
	minutes, s, hasMinutes := cutSixtieths(s)
	if !hasMinutes && len(hours) == len("0100") {
		hours, minutes = hours[:2], time.Duration(valueOf(hours[2:]))
	}
	if _, s = cutLetters(strings.TrimPrefix(s, " ")); s != "" || hours == "" || len(hours) > 2 || minutes >= 60 {
		return 0, false
	}
	offset = time.Duration(valueOf(hours))*time.Hour + minutes*time.Minute
	if negative {
		offset = -offset
	}
	return offset, offset.Abs() <= 24*time.Hour
}

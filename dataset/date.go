package dataset

import (
	"slices"
	"strings"
	"time"
)

var dateLayouts = []string{
	"2006-1-2",
	"2006-1-2 15:04:05",
	"2006-1-2 15:04:05Z07:00",
	"2006-1-2 15:04:05Z0700",
	"2006-1-2 15:04:05Z07",
	"2006-1-2 15:04:05 UTC",
	"2006-1-2 15:04",
	"2006-1-2 15:04Z07:00",
}

// parseDate reads a date that starts with its year, with or without a time, as
// seconds since 1970. A time with no zone is in UTC.
func parseDate(s string) (float64, bool) {
	if len(s) < len("2006-1-2") || s[4] != '-' && s[4] != '/' || !isDigits(s[:4]) {
		return 0, false
	}
	s = strings.ReplaceAll(s, "/", "-")
	if len(s) > len(time.DateOnly) && s[len(time.DateOnly)] == 'T' {
		s = strings.Replace(s, "T", " ", 1)
	}
	for _, layout := range dateLayouts {
		if t, err := time.ParseInLocation(layout, s, time.UTC); err == nil {
			return float64(t.Unix()) + float64(t.Nanosecond())/1e9, true
		}
	}
	return 0, false
}

func isDate(s string) bool {
	_, ok := parseDate(s)
	return ok
}

var months = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")

// resemblesDate reports whether s starts like 01/02/2024, 1.2.2024 or 1 Feb 2024.
func resemblesDate(s string) bool {
	parts := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return strings.ContainsRune("/-., ", r) })
	if len(parts) < 3 || !isDigits(parts[2]) || len(parts[2]) != 2 && len(parts[2]) != 4 {
		return false
	}
	return count(parts[:2], func(p string) bool {
		return len(p) <= 2 && isDigits(p) || len(p) >= 3 && slices.Contains(months, p[:3])
	}) == 2
}

package cli

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
)

// Strings declares a flag that takes a list separated by commas. It may be repeated.
func Strings(flags *flag.FlagSet, list *[]string, name, usage string) {
	listFlag(flags, list, name, usage, func(item string) (string, error) { return item, nil })
}

// Ints is like [Strings] for whole numbers.
func Ints(flags *flag.FlagSet, list *[]int, name, usage string) {
	listFlag(flags, list, name, usage, strconv.Atoi)
}

// Floats is like [Strings] for numbers.
func Floats(flags *flag.FlagSet, list *[]float64, name, usage string) {
	listFlag(flags, list, name, usage, func(item string) (float64, error) { return strconv.ParseFloat(item, 64) })
}

func listFlag[T any](flags *flag.FlagSet, list *[]T, name, usage string, parse func(string) (T, error)) {
	flags.Func(name, usage, func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return errors.New("want numbers separated by commas")
			}
			*list = append(*list, value)
		}
		return nil
	})
}

// Choice declares a flag that takes one of two words.
func Choice[T ~string](flags *flag.FlagSet, option *T, name, usage string, first, second T) {
	flags.Func(name, usage, func(text string) error {
		if *option = T(text); *option != first && *option != second {
			return fmt.Errorf("want %s or %s", first, second)
		}
		return nil
	})
}

// Positive declares a flag for an option whose zero stands for the default, and so cannot be asked for.
func Positive[T int | float64](flags *flag.FlagSet, option *T, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || !(number > 0) {
			return errors.New("want a positive number")
		}
		if number > 1e9 {
			return errors.New("want at most 1e9")
		}
		if *option = T(number); float64(*option) != number {
			return errors.New("want a whole number")
		}
		return nil
	})
}

// Threads declares the flag -threads.
func Threads(flags *flag.FlagSet, threads *int) {
	flags.IntVar(threads, "threads", *threads, "use at most `N` threads; 0 is all processors")
}

// JSON declares the flag -json.
func JSON(flags *flag.FlagSet) *bool { return flags.Bool("json", false, "print JSON") }

// Report declares the flag -report.
func Report(flags *flag.FlagSet) *string {
	return flags.String("report", "", "write a page of figures to `OUT.html`")
}

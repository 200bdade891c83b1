package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/dataset"
)

// tableFlags declares the flags that say how to read a table.
func tableFlags(flags *flag.FlagSet, o *dataset.Options) {
	o.Spell = spellFlag
	flags.StringVar(&o.Label, "label", "", "the `column` to predict, by name or number from 1 (default: the last)")
	cli.Strings(flags, &o.Ignore, "ignore", "leave out these `columns`")
	cli.Strings(flags, &o.Categories, "categories", "read these `columns` as categories, even if they hold numbers")
	cli.Strings(flags, &o.Keep, "keep", "use these `columns`, even if they look like identifiers, subjects or counters")
	cli.Choice(flags, &o.Header, "header", "whether the first row names the columns: `yes|no` (default: detected)", "yes", "no")
	cli.Choice(flags, &o.Decimal, "decimal", "the decimal mark: `point|comma` (default: detected)", "point", "comma")
	cli.Choice(flags, &o.Dates, "dates", "the order in dates such as 01/02/2024: `day-first|month-first` (default: detected)", "day-first", "month-first")
	cli.Strings(flags, &o.NotMissing, "not-missing", "take these `words`, such as NA, as categories or classes")
}

// spellFlag names the flag for a field of the options, such as -not-missing for NotMissing.
func spellFlag(field, value string) string {
	var name strings.Builder
	for _, r := range field {
		if unicode.IsUpper(r) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return strings.TrimSpace(name.String() + " " + value)
}

// readTable reads a table, and says how it was understood.
func readTable(c *cli.Call, path string, o dataset.Options) (t *dataset.Table, err error) {
	err = c.Read(path, func(r io.Reader) error {
		t, err = dataset.Read(r, o)
		return err
	})
	if err == nil {
		c.Notify(t.Notices...)
	}
	return t, err
}

// readRows gives the table that follows a command's model to use, and prints its notices unless it fails.
func readRows(c *cli.Call, use func(io.Reader) (notices []string, err error)) error {
	var notices []string
	err := c.Read(c.Operands[1], func(r io.Reader) (err error) {
		notices, err = use(r)
		return err
	})
	if err == nil {
		c.Notify(notices...)
	}
	return err
}

// readModelOrMap reads a file of either kind, and leaves the other result nil.
func readModelOrMap(c *cli.Call, path string) (model *pith.Model, som *pith.Map, err error) {
	err = c.Read(path, func(r io.Reader) error {
		var seen bytes.Buffer
		if model, err = pith.Read(io.TeeReader(r, &seen)); errors.Is(err, pith.ErrIsMap) {
			som, err = pith.ReadMap(&seen)
		}
		return err
	})
	return model, som, err
}

// readThreaded is like readModelOrMap, and limits the threads of the result.
func readThreaded(c *cli.Call, path string, threads int) (model *pith.Model, som *pith.Map, err error) {
	if threads < 0 {
		return nil, nil, cli.Usagef("-threads may not be negative")
	}
	switch model, som, err = readModelOrMap(c, path); {
	case err != nil:
		return nil, nil, err
	case som != nil:
		return nil, som.WithThreads(threads), nil
	}
	return model.WithThreads(threads), nil, nil
}

// title names a table in a report, without telling where it is kept.
func title(what string, paths ...string) string {
	if paths[0] == "-" {
		return what
	}
	if what += " of " + filepath.Base(paths[0]); len(paths) > 1 {
		what += fmt.Sprintf(" and %d more", len(paths)-1)
	}
	return what
}

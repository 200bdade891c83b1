package cli

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Topic is a heading in the help of any command that has some of its flags.
type Topic struct {
	Heading string
	Flags   []string
}

func (p Program) help(w io.Writer) {
	fmt.Fprintf(w, "%s\n\nusage: %s COMMAND [arguments]\n\n", p.Summary, p.Name)
	var rows [][]string
	for _, c := range p.Commands {
		rows = append(rows, []string{"  " + c.Name, c.Summary})
	}
	PrintTable(w, rows)
	fmt.Fprintf(w, "\n\"%s COMMAND -h\" shows a command's flags and an example.\n", p.Name)
}

// commandHelp shows each flag once: as an everyday one, or else under the first topic that has it, or else at the end.
func (p Program) commandHelp(w io.Writer, c Command, flags *flag.FlagSet) {
	usage := strings.Join(append([]string{flags.Name()}, c.Operands...), " ")
	if c.Several {
		usage += "..."
	}
	fmt.Fprintf(w, "usage: %s [flags]\n\n%s.\n\nExample:\n  %s\n", usage, c.Summary, c.Example)

	var left []string
	flags.VisitAll(func(f *flag.Flag) { left = append(left, f.Name) })
	for _, topic := range slices.Concat([]Topic{{"Flags", c.Everyday}}, p.Topics, []Topic{{"Other flags", slices.Clone(left)}}) {
		var shown []*flag.Flag
		for _, name := range topic.Flags {
			if i := slices.Index(left, name); i >= 0 {
				shown, left = append(shown, flags.Lookup(name)), slices.Delete(left, i, i+1)
			}
		}
		if len(shown) > 0 {
			fmt.Fprintf(w, "\n%s:\n", topic.Heading)
		}
		for _, f := range shown {
			printFlag(w, f)
		}
	}
}

// printFlag aligns what a flag does, on the next line if its name and value are too long.
func printFlag(w io.Writer, f *flag.Flag) {
	const column = 24
	value, usage := flag.UnquoteUsage(f)
	if !slices.Contains([]string{"", "0", "false"}, f.DefValue) {
		usage += " (default: " + f.DefValue + ")"
	}
	name, newLine := "  -"+f.Name+" "+value, "\n"+strings.Repeat(" ", column)
	if len(name) >= column {
		name += newLine
	}
	fmt.Fprintf(w, "%-*s%s\n", column, name, strings.ReplaceAll(usage, "\n", newLine))
}

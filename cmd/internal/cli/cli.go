// Package cli is what the commands pith and bench share: subcommands, flags, files and printing.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

// A Command is one subcommand of a program.
type Command struct {
	Name     string
	Operands []string // names of the required arguments
	Several  bool     // the last may be given more than once
	Summary  string
	Example  string
	Everyday []string // the flags that its help shows first
	// Setup declares the flags, and returns the function that runs once they are parsed.
	Setup func(flags *flag.FlagSet) func(c *Call) error
}

// A Call is one run of a command.
type Call struct {
	Operands       []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	flags          *flag.FlagSet
}

// Given reports whether a flag was on the command line.
func (c *Call) Given(name string) (given bool) {
	c.flags.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// A UsageError is a fault in the command line, as opposed to a failure of the work.
type UsageError struct{ error }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// A Program is a set of commands.
type Program struct {
	Name, Summary string
	Commands      []Command
	Topics        []Topic // of the flags that are not for everyday use
}

// Main runs the program and exits. Signals keep their default action: an
// interrupt ends any command at once, and a closed pipe ends it quietly.
// No work is lost by that, since files are replaced atomically.
func (p Program) Main() { os.Exit(p.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// Run returns the exit status: 0, or 1 for failure, or 2 for wrong usage.
func (p Program) Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		p.help(stderr)
		return 2
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			p.help(stdout)
			return 0
		}
		args = []string{args[1], "-h"}
	}
	i := slices.IndexFunc(p.Commands, func(c Command) bool { return c.Name == args[0] })
	if i < 0 {
		fmt.Fprintf(stderr, "%s: %q is not a command (see %[1]s -h)\n", p.Name, args[0])
		return 2
	}

	command, out := p.Commands[i], &checkedWriter{w: stdout}
	name := p.Name + " " + command.Name
	call := &Call{Stdin: stdin, Stdout: out, Stderr: stderr, flags: flag.NewFlagSet(name, flag.ContinueOnError)}
	run := command.Setup(call.flags)
	err := call.parse(args[1:], command.Operands, command.Several)
	if err == nil {
		err = run(call)
	}
	if err == nil {
		err = out.err
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		p.commandHelp(stdout, command, call.flags)
		return 0
	case errors.As(err, new(UsageError)):
		fmt.Fprintf(stderr, "%s: %s (see %[1]s -h)\n", name, Printable(err.Error()))
		return 2
	}
	fmt.Fprintf(stderr, "%s: %s\n", name, Printable(err.Error()))
	return 1
}

// parse accepts flags before, between and after the operands. After "--" there are only operands.
func (c *Call) parse(args, names []string, several bool) error {
	c.flags.SetOutput(io.Discard)
	for len(args) > 0 {
		if err := c.flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return err
		} else if err != nil {
			return UsageError{err}
		}
		rest := c.flags.Args()
		operands := min(1, len(rest))
		if used := len(args) - len(rest); used > 0 && args[used-1] == "--" {
			operands = len(rest)
		}
		c.Operands, args = append(c.Operands, rest[:operands]...), rest[operands:]
	}
	switch n := len(c.Operands); {
	case n < len(names):
		return Usagef("%s is missing", names[n])
	case n > len(names) && !several:
		return Usagef("%q is one argument too many", c.Operands[len(names)])
	case n > len(names) && slices.Contains(c.Operands[len(names)-1:], "-"):
		return Usagef("standard input cannot be one of several files")
	case n == 2 && c.Operands[0] == "-" && c.Operands[1] == "-":
		return Usagef("only one file can be standard input")
	}
	return nil
}

// A checkedWriter remembers its first error, so that commands need not check each line that they print.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (n int, _ error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
	}
	return n, c.err
}

// Package chip builds C for microcontrollers, runs it on their emulators, and measures what it costs.
package chip

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Chip is a microcontroller, with the tools that build for it.
type Chip struct {
	Name     string
	prefix   string // of the names of its GNU tools
	flags    string
	emulator emulator
}

// An emulator runs jobs for one family of chips.
type emulator interface {
	// start returns the source of the program that calls answer, and the flags that link it.
	start(job Job) (source string, flags []string)

	// run returns all that an image writes: its answers, and then its deepest stack in four bytes.
	run(dir workDir, image string, job Job) ([]byte, error)

	// count returns the instructions that an image spends in answer, or 0 if the emulator cannot tell.
	count(dir workDir, image string, job Job) (int, error)
}

// The chips.
var (
	CortexM0   = Chip{"Cortex-M0+", "arm-none-eabi-", "-mcpu=cortex-m0plus -mthumb", qemu{}}
	CortexM4F  = Chip{"Cortex-M4F", "arm-none-eabi-", "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16", qemu{}}
	ATmega328P = Chip{"ATmega328P", "avr-", "-mmcu=atmega328p", simavr{}}

	All = []Chip{CortexM0, CortexM4F, ATmega328P}
)

// A Job is a function and the rows to call it with.
type Job struct {
	// Source is C99 that defines
	//
	//	void answer(const void *row, void *out)
	//
	// Both pointers are aligned for any type, and every chip is little-endian.
	Source string
	Flags  []string // for the compiler

	Rows       [][]byte // at least one, all of the same length; on an ATmega328P they take flash
	AnswerSize int      // the bytes that answer writes to out
}

// A Cost is what a job adds to a program, in bytes, and what a row takes.
type Cost struct {
	Flash, RAM   int // RAM is static
	Stack        int // the deepest of any row
	Instructions int // the mean of the rows; 0 on an ATmega328P, whose emulator does not count them
}

// Check compiles a source file as C99 and as C++, and reports any warning.
func (c Chip) Check(source string, flags ...string) error {
	return inWorkDir(func(dir workDir) error {
		for _, language := range []string{"-xc -std=c99", "-xc++ -std=c++11"} {
			args := strings.Fields(language + " -Wall -Wextra -pedantic -Werror -c -o checked.o -")
			if _, err := dir.output(c.compiler(slices.Concat(flags, args)...), []byte(source)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Run returns the answer to each row.
func (c Chip) Run(job Job) (answers [][]byte, err error) {
	err = inWorkDir(func(dir workDir) error {
		answers, _, err = c.run(dir, job)
		return err
	})
	return answers, err
}

// Measure links a job with -Os, and subtracts an image whose answer does nothing.
// Counting takes about a second for a few million instructions.
func (c Chip) Measure(job Job) (cost Cost, err error) {
	err = inWorkDir(func(dir workDir) error {
		if _, cost.Stack, err = c.run(dir, job); err != nil {
			return err
		}
		empty := job
		empty.Source = "void answer(const void *row, void *out) {}"
		emptyFlash, emptyRAM, err := c.size(dir, "empty", empty)
		if err != nil {
			return err
		}
		flash, ram, err := c.size(dir, "plain", job)
		if err != nil {
			return err
		}
		total, err := c.emulator.count(dir, "plain", job)
		cost.Flash, cost.RAM, cost.Instructions = flash-emptyFlash, ram-emptyRAM, total/len(job.Rows)
		return err
	})
	return cost, err
}

func (c Chip) run(dir workDir, job Job) (answers [][]byte, stack int, err error) {
	if err := c.link(dir, "painted", job, "-DPAINT"); err != nil {
		return nil, 0, err
	}
	output, err := c.emulator.run(dir, "painted", job)
	if err != nil {
		return nil, 0, err
	}
	end := len(job.Rows) * job.AnswerSize
	if len(output) != end+4 {
		return nil, 0, fmt.Errorf("the %s wrote %d bytes, and not %d", c.Name, len(output), end+4)
	}
	return slices.Collect(slices.Chunk(output[:end], job.AnswerSize)), int(binary.LittleEndian.Uint32(output[end:])), nil
}

// size links an image, and returns the bytes that it takes.
func (c Chip) size(dir workDir, image string, job Job) (flash, ram int, err error) {
	if err := c.link(dir, image, job); err != nil {
		return 0, 0, err
	}
	file, err := elf.Open(filepath.Join(string(dir), image))
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_ALLOC != 0 && section.Type != elf.SHT_NOBITS {
			flash += int(section.Size)
		}
		if section.Name == ".data" || section.Name == ".bss" {
			ram += int(section.Size)
		}
	}
	return flash, ram, nil
}

func (c Chip) link(dir workDir, image string, job Job, flags ...string) error {
	start, startFlags := c.emulator.start(job)
	if err := os.WriteFile(filepath.Join(string(dir), "start.c"), []byte(start), 0o666); err != nil {
		return err
	}
	args := fmt.Sprintf("-DROW_SIZE=%d -DANSWER_SIZE=%d -o %s -std=gnu99 -Wl,--gc-sections start.c -xc - -lm", len(job.Rows[0]), job.AnswerSize, image)
	_, err := dir.output(c.compiler(slices.Concat(job.Flags, flags, startFlags, strings.Fields(args))...), []byte(job.Source))
	return err
}

func (c Chip) compiler(args ...string) *exec.Cmd {
	const small = " -Os -fomit-frame-pointer -ffunction-sections -fdata-sections"
	return exec.Command(c.prefix+"gcc", append(strings.Fields(c.flags+small), args...)...)
}

// A workDir is a temporary directory in which tools run.
type workDir string

func inWorkDir(work func(workDir) error) error {
	dir, err := os.MkdirTemp("", "pith-chip")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(workDir(dir))
}

// output runs a command, and returns its standard output.
func (d workDir) output(command *exec.Cmd, input []byte) ([]byte, error) {
	var stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = string(d), bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, &stderr)
	}
	return output, nil
}

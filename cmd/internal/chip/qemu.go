package chip

import (
	"bufio"
	"bytes"
	_ "embed"
	"os/exec"
	"slices"
)

// qemu runs code for a Cortex-M as a Linux program. Its instructions are a subset of those of larger ARM processors.
type qemu struct{}

//go:embed start_arm.c.txt
var armStart string

func (qemu) start(Job) (string, []string) {
	return armStart, []string{"--specs=nano.specs", "-nostartfiles"}
}

func (qemu) run(dir workDir, image string, job Job) ([]byte, error) {
	return dir.output(exec.Command("qemu-arm", "-cpu", "max", image), slices.Concat(job.Rows...))
}

// count reads QEMU's log. That has a line each time that a block of instructions
// runs, which ends in the name of its function. Before the first, it lists the block.
func (qemu) count(dir workDir, image string, job Job) (instructions int, err error) {
	command := exec.Command("qemu-arm", "-cpu", "max", "-d", "in_asm,exec,nochain", image)
	command.Dir, command.Stdin = string(dir), bytes.NewReader(slices.Concat(job.Rows...))
	trace, err := command.StderrPipe()
	if err != nil {
		return 0, err
	}
	if err := command.Start(); err != nil {
		return 0, err
	}
	listed, sizes := 0, map[string]int{}
	for lines := bufio.NewScanner(trace); lines.Scan(); {
		switch line := lines.Bytes(); {
		case bytes.HasPrefix(line, []byte("0x")):
			listed++
		case bytes.HasPrefix(line, []byte("Trace")):
			if listed > 0 {
				sizes[string(line)], listed = listed, 0
			}
			if !bytes.HasSuffix(line, []byte(" _start")) {
				instructions += sizes[string(line)]
			}
		}
	}
	return instructions, command.Wait()
}

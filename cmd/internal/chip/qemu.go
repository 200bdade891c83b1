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

// count reads a trace that has a line for each instruction, which ends in the name of its function.
func (qemu) count(dir workDir, image string, job Job) (instructions int, err error) {
	command := exec.Command("qemu-arm", "-cpu", "max", "-singlestep", "-d", "exec,nochain", image)
	command.Dir, command.Stdin = string(dir), bytes.NewReader(slices.Concat(job.Rows...))
	trace, err := command.StderrPipe()
	if err != nil {
		return 0, err
	}
	if err := command.Start(); err != nil {
		return 0, err
	}
	for lines := bufio.NewScanner(trace); lines.Scan(); {
		if !bytes.HasSuffix(lines.Bytes(), []byte(" _start")) {
			instructions++
		}
	}
	return instructions, command.Wait()
}

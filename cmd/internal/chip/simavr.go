package chip

import (
	"context"
	_ "embed"
	"encoding/hex"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// simavr runs code for an ATmega328P.
type simavr struct{}

//go:embed start_avr.c.txt
var avrStart string

func (simavr) start(job Job) (string, []string) {
	rows := []byte("#define ROWS ")
	for _, b := range slices.Concat(job.Rows...) {
		rows = fmt.Appendf(rows, "%d,", b)
	}
	return string(rows) + "\n" + avrStart, nil
}

func (simavr) run(dir workDir, image string, _ Job) ([]byte, error) {
	lines, err := runSerial(filepath.Join(string(dir), image))
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(strings.Join(lines, ""))
}

func (simavr) count(workDir, string, Job) (int, error) { return 0, nil }

// simavr shows a line of the serial port in green, with a dot for each character of its ending.
var serialLine = regexp.MustCompile("\x1b\\[32m(.*?)\\.{1,2}\n")

// runSerial runs an ELF image on an ATmega328P at 16 MHz until it sleeps with
// interrupts off, and returns the lines that it has written to the serial port.
func runSerial(image string) (lines []string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute) // simavr outlives a crash
	defer cancel()
	command := exec.CommandContext(ctx, "simavr", "-m", "atmega328p", "-f", "16000000", image)
	output, err := command.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, output)
	}
	for _, match := range serialLine.FindAllSubmatch(output, -1) {
		lines = append(lines, string(match[1]))
	}
	return lines, nil
}

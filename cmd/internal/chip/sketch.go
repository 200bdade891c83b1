package chip

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
)

// Sketch builds the Arduino sketch in a file for an Uno, and runs it as runSerial does. A warning
// about the sketch or a header beside it is an error. The sizes are what the builder reports.
func Sketch(path string) (lines []string, sizes string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, "", err
	}
	err = inWorkDir(func(dir workDir) error {
		output, err := exec.Command("arduino-builder", "-compile", "-fqbn", "arduino:avr:uno", "-warnings", "all",
			"-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder", "-tools", "/usr/bin",
			"-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__", // which Debian's core needs, and its avr-g++ lacks
			"-build-path", string(dir), path).CombinedOutput()
		ourWarning := regexp.MustCompile(`(\.ino|(sketch|` + regexp.QuoteMeta(filepath.Dir(path)) + `)/\w+\.h):[\d:]+ warning`)
		if err != nil || ourWarning.Match(output) {
			return fmt.Errorf("building %s: %v\n%s", path, err, output)
		}
		sizes = string(regexp.MustCompile(`(?s)Sketch uses.*`).Find(output))
		lines, err = runSerial(filepath.Join(string(dir), filepath.Base(path)+".elf"))
		return err
	})
	return lines, sizes, err
}

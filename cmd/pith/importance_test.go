package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestImportanceInTrainAndInspect(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	for pattern, output := range map[string]string{
		`column +importance\nPetal\.\w+ +\d\d\.\d%\nPetal`:                               succeed(t, "", "train", "-quick", "-o", model, irisPath),
		`column +importance +holds\nSepal(?s:.*)\nPetal\.Width +\d\d\.\d% +numbers`:      succeed(t, "", "inspect", model),
		`"importance":\[\{"column":"Petal\.\w+","share":0\.\d+,"rise":.*"Sepal\.Length"`: succeed(t, "", "inspect", "-json", model),
	} {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("%s is not in:\n%s", pattern, output)
		}
	}
	output := succeed(t, "", "train", "-quick", "-estimate=false", "-o", model, irisPath) + succeed(t, "", "inspect", model)
	if strings.Contains(output, "importance") {
		t.Errorf("without an estimate:\n%s", output)
	}
}

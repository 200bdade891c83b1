package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
)

func TestCommandsTellOfTheIntegerForm(t *testing.T) {
	const model, iris = "../../examples/embed/iris.pith", "../../testdata/iris.csv"
	var cost pith.Cost
	_, described, _ := run("inspect", "-json", model)
	if err := json.Unmarshal([]byte(described), &cost); err != nil || cost.Flash == 0 || cost.Stack == 0 || cost.Operations == 0 {
		t.Fatalf("inspect -json gives %+v, %v", cost, err)
	}
	_, inspected, _ := run("inspect", model)
	_, header, summary := run("export", "-format", "c-int", model)
	for _, text := range []string{inspected, header, summary} {
		for _, want := range []string{fmt.Sprint(cost.Flash, " bytes"), fmt.Sprint(cost.Stack, " bytes"), fmt.Sprint(cost.Operations, " multiply-adds")} {
			if !strings.Contains(text, want) {
				t.Errorf("%.300q lacks %q", text, want)
			}
		}
	}
	_, float, _ := run("eval", "-json", model, iris)
	if status, whole, stderr := run("eval", "-json", "-integer", model, iris); status != 0 || whole == float || !strings.Contains(whole, `"error"`) {
		t.Errorf("eval -integer gives status %d, %q and %q", status, whole, stderr)
	}
}

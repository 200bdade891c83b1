package main

import (
	"path/filepath"
	"testing"
)

func TestUpdatePrintsItsEffect(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	succeed(t, "", "train", "-quick", irisPath, "-o", model)
	contain(t, succeed(t, "", "update", model, irisPath, "-o", model), "% before and ", "held-out new rows")
	d := asJSON(succeed(t, "", "update", "-json", model, irisPath, "-o", model))
	if effect := d["update"].(map[string]any); d["rows"] != 450.0 || effect["rows"].(float64) < 25 || effect["after"].(float64) > 0.2 {
		t.Errorf("the update gives %v", d)
	}
	contain(t, succeed(t, "5.1,3.5,1.4,0.2,setosa\n", "update", model, "-", "-o", model), "too few new rows")
}

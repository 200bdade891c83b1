package main

import (
	"flag"
	"reflect"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
)

func TestMessagesNameRealFlags(t *testing.T) {
	var o dataset.Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	setupTrain(flags)
	o.Spell = spellFlag
	for _, field := range reflect.VisibleFields(reflect.TypeOf(o)) {
		if field.Name == "Spell" || field.Name == "Unlabelled" {
			continue
		}
		if name := o.Spell(field.Name, ""); flags.Lookup(strings.TrimPrefix(name, "-")) == nil {
			t.Errorf("messages call %s %s, which is no flag", field.Name, name)
		}
	}
}

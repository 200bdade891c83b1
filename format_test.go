package pith_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
)

// These tests hold docs/format.md to real files. They read those as the page says, with none of pith's code.

// A container is a file, taken apart.
type container struct {
	metadata map[string]string
	shapes   map[string][]uint64
	data     []byte
}

func takeApart(file []byte) container {
	end := 8 + binary.LittleEndian.Uint64(file)
	c := container{shapes: map[string][]uint64{}, data: file[end:]}
	var header map[string]json.RawMessage
	must(0, json.Unmarshal(file[8:end], &header))
	must(0, json.Unmarshal(header["__metadata__"], &c.metadata))
	delete(header, "__metadata__")
	for name, text := range header {
		var entry struct{ Shape []uint64 }
		must(0, json.Unmarshal(text, &entry))
		c.shapes[name] = entry.Shape
	}
	return c
}

// containers returns the committed files of every version, and a model and a map as they are written now.
func containers() map[string]container {
	table := parse(shop())
	all := map[string]container{
		"a new model": takeApart(bytesOf(must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: true})))),
		"a new map":   takeApart(bytesOf(must(pith.FitMap(background, table, pith.MapOptions{})))),
	}
	for _, path := range must(filepath.Glob("testdata/v*/*.pith")) {
		all[path] = takeApart(must(os.ReadFile(path)))
	}
	return all
}

func TestChecksumIsAsDocumented(t *testing.T) {
	versions := map[string]bool{}
	for name, c := range containers() {
		versions[c.metadata["format_version"]] = true
		stated := c.metadata["checksum"]
		delete(c.metadata, "checksum")

		sum := crc32.NewIEEE()
		numbers := func(n ...uint64) { must(0, binary.Write(sum, binary.LittleEndian, n)) }
		text := func(s string) { numbers(uint64(len(s))); fmt.Fprint(sum, s) }
		numbers(uint64(len(c.metadata)))
		for _, key := range slices.Sorted(maps.Keys(c.metadata)) {
			text(key)
			text(c.metadata[key])
		}
		numbers(uint64(len(c.shapes)))
		for _, tensor := range slices.Sorted(maps.Keys(c.shapes)) {
			text(tensor)
			numbers(c.shapes[tensor]...)
		}
		sum.Write(c.data)
		if got := fmt.Sprintf("%08x", sum.Sum32()); got != stated {
			t.Errorf("%s states the checksum %s, and the page gives %s", name, stated, got)
		}
	}
	if !versions["1"] || !versions["2"] {
		t.Errorf("checked only the versions %v", versions)
	}
}

// collectKeys adds those of every object within a decoded JSON value.
func collectKeys(keys map[string]bool, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			keys[key] = true
			collectKeys(keys, inner)
		}
	case []any:
		for _, inner := range value {
			collectKeys(keys, inner)
		}
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	page, keys := string(must(os.ReadFile("docs/format.md"))), map[string]bool{}
	for _, c := range containers() {
		for key, text := range c.metadata {
			var value any
			if keys[key] = true; json.Unmarshal([]byte(text), &value) == nil {
				collectKeys(keys, value)
			}
		}
	}
	for key := range keys {
		if !strings.Contains(page, "`"+key+"`") {
			t.Errorf("docs/format.md does not describe %q", key)
		}
	}
}

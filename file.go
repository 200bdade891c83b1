package pith

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/internal/safetensors"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// formatVersion is that of the files that this release writes. docs/format.md describes them.
const formatVersion = 2

// Errors for a file of the other kind.
var (
	ErrIsMap   = errors.New("the file holds a map, not a classifier")
	ErrIsModel = errors.New("the file holds a classifier, not a map")
)

// The values of a file's "kind".
const (
	modelKind = "classifier"
	mapKind   = "map"
)

// entries are the parts of a file's metadata that are JSON, by key.
type entries map[string]any

// write writes a file with the given columns, further entries and tensors.
func (c *columns) write(w io.Writer, kind string, more entries, tensors map[string]tensor.Matrix) (int64, error) {
	metadata := map[string]string{safetensors.VersionKey: strconv.Itoa(formatVersion), "kind": kind}
	more["columns"], more["inputs"] = c.schema, c.encoding.Inputs()
	for key, value := range more {
		text, err := json.Marshal(value)
		if err != nil {
			return 0, err
		}
		metadata[key] = string(text)
	}
	n, err := w.Write(safetensors.Encode(safetensors.File{Metadata: metadata, Tensors: tensors}))
	return int64(n), err
}

// read reads a file of the given kind, and fills the pointers in more.
func read(r io.Reader, kind string, more entries) (*encode.Encoding, map[string]tensor.Matrix, error) {
	file, err := safetensors.Decode(r, formatVersion)
	switch found := file.Metadata["kind"]; {
	case err != nil:
		return nil, nil, err
	case found == kind:
	case found == mapKind:
		return nil, nil, ErrIsMap
	case found == modelKind:
		return nil, nil, ErrIsModel
	default:
		return nil, nil, damaged(fmt.Errorf("its kind is %q", found))
	}
	var schema dataset.Schema
	var inputs []encode.Input
	more["columns"], more["inputs"] = &schema, &inputs
	for key, value := range more {
		if err := json.Unmarshal([]byte(file.Metadata[key]), value); err != nil {
			return nil, nil, damaged(fmt.Errorf("%s: %w", key, err))
		}
	}
	encoding, err := encode.NewEncoding(schema, inputs, kind == mapKind)
	if err != nil {
		return nil, nil, damaged(err)
	}
	return encoding, file.Tensors, nil
}

func damaged(cause error) error { return fmt.Errorf("damaged model file: %w", cause) }

func save(path string, content io.WriterTo) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := content.WriteTo(w)
		return err
	})
}

func load[T any](path string, read func(io.Reader) (*T, error)) (*T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	result, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// tensorName is the name of one of the parameters of a layer, counted from 0.
func tensorName(layer int, parameter string) string {
	return "layers." + strconv.Itoa(layer) + "." + parameter
}

// Save writes the model to a safetensors file. If it fails or is killed, an earlier file at the path stays whole.
func (m *Model) Save(path string) error { return save(path, m) }

// WriteTo writes what [Model.Save] would.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	kinds := make([]net.Kind, len(m.network))
	tensors := map[string]tensor.Matrix{"input_moments": tensor.Dense(2, m.encoding.Width(), slices.Concat(m.moments.Mean, m.moments.Deviation))}
	for i, l := range m.network {
		kinds[i] = l.Kind()
		for _, p := range l.Parameters() {
			tensors[tensorName(i, p.Name)] = p.Values
		}
	}
	return m.write(w, modelKind, entries{"layers": kinds, "classes": m.classes, "training": m.training}, tensors)
}

// Load reads a model from a file that [Model.Save] wrote, in this or any earlier release.
func Load(path string) (*Model, error) { return load(path, Read) }

// Read is like [Load] for a stream, such as the bytes of an embedded file.
func Read(r io.Reader) (*Model, error) {
	var (
		kinds    []net.Kind
		classes  []string
		training Training
	)
	encoding, tensors, err := read(r, modelKind, entries{"layers": &kinds, "classes": &classes, "training": &training})
	if err != nil {
		return nil, err
	}
	if len(kinds) > MaxLayers+1 {
		return nil, damaged(fmt.Errorf("it has %d layers", len(kinds)))
	}
	network := make(net.Network, len(kinds))
	for i, kind := range kinds {
		if network[i], err = net.Assemble(kind, func(name string) tensor.Matrix { return tensors[tensorName(i, name)] }); err != nil {
			return nil, damaged(err)
		}
		if neurons := network[i].Neurons(); neurons > MaxNeurons {
			return nil, damaged(fmt.Errorf("layer %d has %d neurons", i+1, neurons))
		}
	}
	if err := network.Validate(); err != nil {
		return nil, damaged(err)
	}
	top, moments := len(network)-1, tensors["input_moments"]
	if kinds[top] != net.Softmax || network.Inputs() != encoding.Width() || network.Outputs() != len(classes) ||
		moments.Rows != 2 || moments.Cols != encoding.Width() || !training.fits(top, classes) {
		return nil, damaged(errors.New("its network does not fit its description"))
	}
	fitted := fit.Model{Encoding: encoding, Network: network, Moments: fit.Moments{Mean: moments.Row(0), Deviation: moments.Row(1)}}
	return newModel(fitted, classes, training), nil
}

// fits reports whether a record from a file suits a model of that many hidden layers and those classes.
func (t *Training) fits(hidden int, classes []string) bool {
	return t.Rows > 0 && len(t.Layers) == hidden && len(classes) <= dataset.MaxClasses &&
		(len(t.ClassWeights) == 0 || len(t.ClassWeights) == len(classes)) && t.Estimate.fits(classes)
}

// fits reports whether an evaluation from a file is absent, or is of the given classes.
func (e *Evaluation) fits(classes []string) bool {
	return e == nil || slices.Equal(e.Classes, classes) && len(e.Confusion) == len(classes) &&
		!slices.ContainsFunc(e.Confusion, func(row []int) bool { return len(row) != len(classes) }) && e.Rows() > 0
}

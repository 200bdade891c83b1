package pith

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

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
	ErrIsModel = errors.New("the file holds a model that predicts, not a map")
)

// The values of a file's "kind".
const (
	classifierKind = "classifier"
	regressorKind  = "regressor"
	mapKind        = "map"
)

// entries are the parts of a file's metadata that are JSON, by key.
type entries map[string]any

// parse fills the pointers in e. An entry that is absent leaves its own as it is.
func (e entries) parse(file safetensors.File) error {
	for key, value := range e {
		if text, found := file.Metadata[key]; found {
			if err := json.Unmarshal([]byte(text), value); err != nil {
				return damaged(fmt.Errorf("%s: %w", key, err))
			}
		}
	}
	return nil
}

const heightsName, momentsName = "curves.heights", "input_moments"

func lookupName(derived int) string { return "derived." + strconv.Itoa(derived) + ".values" }

// write writes a file with the given columns, further entries and tensors.
func (c *columns) write(w io.Writer, kind string, more entries, tensors map[string]tensor.Matrix) (int64, error) {
	parts := c.encoding.Parts()
	more["columns"], more["inputs"] = parts.Schema, append([]encode.Input{}, parts.Inputs...)
	if c.sensor != nil {
		more["sensor"] = &c.sensor.Sensor
	}
	if len(parts.Curves) > 0 {
		more["curves"], tensors[heightsName] = parts.Curves, parts.Heights
	}
	for i, d := range parts.Derived {
		if more["derived"] = parts.Derived; d.Kind == encode.Lookup {
			tensors[lookupName(i)] = d.Values
		}
	}
	metadata := map[string]string{safetensors.VersionKey: strconv.Itoa(formatVersion), "kind": kind}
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

// read reads the file of a map or of a model, and its encoding.
func read(r io.Reader, wantMap bool) (safetensors.File, *encode.Encoding, error) {
	file, err := safetensors.Decode(r, formatVersion)
	switch kind := file.Metadata["kind"]; {
	case err != nil:
	case kind != mapKind && kind != classifierKind && kind != regressorKind:
		err = damaged(fmt.Errorf("its kind is %q", kind))
	case kind == mapKind && !wantMap:
		err = ErrIsMap
	case kind != mapKind && wantMap:
		err = ErrIsModel
	}
	p := encode.Parts{Heights: file.Tensors[heightsName], KeepMissing: wantMap}
	if err == nil {
		err = entries{"columns": &p.Schema, "derived": &p.Derived, "curves": &p.Curves, "inputs": &p.Inputs}.parse(file)
	}
	if err != nil {
		return file, nil, err
	}
	for i := range p.Derived {
		p.Derived[i].Values = file.Tensors[lookupName(i)]
	}
	encoding, err := encode.New(p)
	if err != nil {
		return file, nil, damaged(err)
	}
	return file, encoding, nil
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

// Save writes the model to a safetensors file: first beside the path, and then by renaming, which on Unix is atomic.
// An earlier file that can be written but not replaced is overwritten in place, and a crash may then leave it damaged.
func (m *Model) Save(path string) error { return save(path, m) }

// WriteTo writes what [Model.Save] would.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	kinds := make([]net.Kind, len(m.network))
	tensors, more := map[string]tensor.Matrix{momentsName: m.memory.Moments()}, entries{"layers": kinds, "training": m.training}
	if r := m.memory.Recall; r.Shares[0] != 1 || len(r.Shares) > 1 || r.Miss > 0 || r.Usual != nil { // more than version 1 had
		more["memory"] = m.memory.Recall
	}
	for i, l := range m.network {
		kinds[i] = l.Kind()
		for _, p := range l.Parameters() {
			tensors[tensorName(i, p.Name)] = p.Values
		}
	}
	if m.Numeric() {
		more["target"] = m.target
		return m.write(w, regressorKind, more, tensors)
	}
	more["classes"] = m.classes
	return m.write(w, classifierKind, more, tensors)
}

// Load reads a model from a file that [Model.Save] wrote, in this or any earlier release.
func Load(path string) (*Model, error) { return load(path, Read) }

// Read is like [Load] for a stream, such as the bytes of an embedded file.
func Read(r io.Reader) (*Model, error) {
	var (
		kinds    []net.Kind
		classes  []string
		fitted   fit.Model
		training Training
	)
	file, encoding, err := read(r, false)
	if err == nil {
		err = entries{"layers": &kinds, "classes": &classes, "target": &fitted.Target, "training": &training, "memory": &fitted.Memory.Recall}.parse(file)
	}
	if err != nil {
		return nil, err
	}
	if fitted.Network, err = assemble(kinds, file.Tensors); err != nil {
		return nil, damaged(err)
	}
	top, outputs := len(kinds)-1, fitted.Network.Outputs()
	answers := kinds[top] == net.Softmax && outputs == len(classes) && fitted.Target == encode.Target{}
	if file.Metadata["kind"] == regressorKind {
		answers = (kinds[top] == net.Linear || kinds[top] == net.Exponential) && outputs == 1 && classes == nil && fitted.Target.Scale > 0
	}
	if !answers || encoding.Schema().Numeric != (classes == nil) || fitted.Network.Inputs() != encoding.Width() ||
		!fitted.Memory.Restore(file.Tensors[momentsName], encoding.Outline().Width(), outputs) || !training.fits(top, classes) {
		return nil, damaged(errors.New("its network does not fit its description"))
	}
	fitted.Encoding = encoding
	m := newModel(fitted, classes, training)
	if m.sensor, err = readSensor(file, encoding); err != nil {
		return nil, err
	}
	return m, nil
}

// assemble returns the valid network that has those kinds of layer.
func assemble(kinds []net.Kind, tensors map[string]tensor.Matrix) (network net.Network, err error) {
	if len(kinds) > MaxLayers+1 {
		return nil, fmt.Errorf("it has %d layers", len(kinds))
	}
	for i, kind := range kinds {
		layer, err := net.Assemble(kind, func(name string) tensor.Matrix { return tensors[tensorName(i, name)] })
		if err != nil {
			return nil, err
		}
		if layer.Neurons() > MaxNeurons {
			return nil, fmt.Errorf("layer %d has %d neurons", i+1, layer.Neurons())
		}
		network = append(network, layer)
	}
	return network, network.Validate()
}

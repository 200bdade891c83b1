// Package safetensors reads and writes the container of a model file: an
// 8-byte little-endian length, a JSON header of that length, and float32
// matrices in the order of their names, with no gaps.
//
// This is a subset of https://github.com/huggingface/safetensors, with two
// metadata entries of its own: "format_version" and "checksum".
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/pith/pith/tensor"
)

// VersionKey names the metadata entry that holds the format version, a
// positive decimal integer. A file without it is not a model file.
const VersionKey = "format_version"

const (
	metadataKey = "__metadata__"
	checksumKey = "checksum"
	dtype       = "F32"

	lengthSize = 8 // bytes in the header's length
	valueSize  = 4 // bytes in a float32
)

// A File is the content of a model file. Its keys must be valid UTF-8, and no
// tensor may be named "__metadata__".
type File struct {
	Metadata map[string]string
	Tensors  map[string]tensor.Matrix
}

// An entry describes one tensor in the header.
type entry struct {
	DType   string  `json:"dtype"`
	Shape   []int64 `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
}

// Encode returns the bytes of f, with a checksum added to its metadata. Equal
// files give equal bytes. As JSON requires, each byte of a metadata value that
// is not UTF-8 becomes U+FFFD.
func Encode(f File) []byte {
	header := make(map[string]any)
	var weights []byte
	for _, name := range sortedKeys(f.Tensors) {
		m, start := f.Tensors[name], len(weights)
		weights = appendMatrix(weights, m)
		header[name] = entry{dtype, []int64{int64(m.Rows), int64(m.Cols)}, []int64{int64(start), int64(len(weights))}}
	}

	metadata := make(map[string]string)
	for key, value := range f.Metadata {
		metadata[key] = string([]rune(value)) // the checksum must see what JSON keeps
	}
	delete(metadata, checksumKey)
	metadata[checksumKey] = checksum(File{metadata, f.Tensors}, weights)
	header[metadataKey] = metadata

	text, _ := json.Marshal(header) // strings and integers cannot fail
	for len(text)%lengthSize != 0 {
		text = append(text, ' ') // aligns the weights for readers that map the file
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, weights)
}

func appendMatrix(b []byte, m tensor.Matrix) []byte {
	b = slices.Grow(b, m.Rows*m.Cols*valueSize)
	for i := range m.Rows {
		for _, v := range m.Row(i) {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(v))
		}
	}
	return b
}

// checksum returns, as eight hexadecimal digits, the CRC-32 (IEEE) of
//
//   - the number of metadata entries, then each key and value, in key order;
//   - the number of tensors, then each name, rows and columns, in name order;
//   - the weights as they are stored.
//
// Numbers are 64-bit little-endian, and each string follows its length.
func checksum(f File, weights []byte) string {
	var b []byte
	number := func(n int) { b = binary.LittleEndian.AppendUint64(b, uint64(n)) }
	text := func(s string) { number(len(s)); b = append(b, s...) }

	number(len(f.Metadata))
	for _, key := range sortedKeys(f.Metadata) {
		text(key)
		text(f.Metadata[key])
	}
	number(len(f.Tensors))
	for _, name := range sortedKeys(f.Tensors) {
		text(name)
		number(f.Tensors[name].Rows)
		number(f.Tensors[name].Cols)
	}
	return fmt.Sprintf("%08x", crc32.Update(crc32.ChecksumIEEE(b), crc32.IEEETable, weights))
}

func sortedKeys[V any](m map[string]V) []string {
	keys := slices.Collect(maps.Keys(m))
	sort.Stable(sort.StringSlice(keys)) // slices.Sort would add 8 kB to a program that only predicts
	return keys
}

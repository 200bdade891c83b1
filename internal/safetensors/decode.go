package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/pith/pith/tensor"
)

// The limits keep every size within a 32-bit int.
const (
	maxHeader = 256 << 20 // bytes
	maxValues = 1 << 28   // in all tensors, padding included: 1 GiB
)

var (
	errForeign   = errors.New("not a model file")
	errTruncated = errors.New("model file is truncated")
	errDamaged   = errors.New("model file is damaged")
	errTooLarge  = errors.New("model file is too large")
	errNewer     = errors.New("model file has a newer format")
)

// Decode reads a file that must end where r does. It lays out the tensors as
// [tensor.New] does, and leaves the checksum out of the metadata.
//
// A format version above newest is reported before the tensors or the checksum
// are looked at, so later versions are free to change both.
//
// A header above 256 MiB is refused, and so are tensors that would take more
// than 1 GiB of memory. Below those limits, memory grows with the bytes that r
// delivers, never with the sizes that the header claims.
func Decode(r io.Reader, newest int) (File, error) {
	metadata, entries, err := readHeader(r)
	if err != nil {
		return File{}, err
	}
	if err := checkVersion(metadata[VersionKey], newest); err != nil {
		return File{}, err
	}
	tensors, size, err := parseShapes(entries)
	if err != nil {
		return File{}, err
	}
	weights, err := readBytes(r, size)
	if err != nil {
		return File{}, err
	}
	if _, err := readBytes(r, 1); err == nil {
		return File{}, fmt.Errorf("%w: bytes follow the last tensor", errDamaged)
	} else if err != errTruncated {
		return File{}, err
	}

	f, want := File{metadata, tensors}, metadata[checksumKey]
	delete(metadata, checksumKey)
	if checksum(f, weights) != want {
		return File{}, fmt.Errorf("%w: its checksum does not match", errDamaged)
	}
	for _, name := range sortedKeys(tensors) {
		tensors[name], weights = cutMatrix(weights, tensors[name].Rows, tensors[name].Cols)
	}
	return f, nil
}

// readHeader returns the metadata, and the tensors' entries still unparsed.
func readHeader(r io.Reader) (metadata map[string]string, entries map[string]json.RawMessage, err error) {
	// The format has no magic number. Its marks are a modest length, which
	// text cannot spell, and the brace that opens the header.
	start, err := readBytes(r, lengthSize+1)
	if err == errTruncated {
		return nil, nil, errForeign
	} else if err != nil {
		return nil, nil, err
	}
	length := binary.LittleEndian.Uint64(start)
	if length == 0 || length > math.MaxUint32 || start[lengthSize] != '{' {
		return nil, nil, errForeign
	}
	if length > maxHeader {
		return nil, nil, fmt.Errorf("%w: its header exceeds %d MiB", errTooLarge, maxHeader>>20)
	}

	rest, err := readBytes(r, int(length)-1)
	if err != nil {
		return nil, nil, err
	}
	if json.Unmarshal(append(start[lengthSize:], rest...), &entries) != nil {
		return nil, nil, fmt.Errorf("%w: its header is not JSON", errDamaged)
	}
	if json.Unmarshal(entries[metadataKey], &metadata) != nil {
		return nil, nil, fmt.Errorf("%w: it has no metadata", errForeign)
	}
	delete(entries, metadataKey)
	return metadata, entries, nil
}

func checkVersion(text string, newest int) error {
	version, err := strconv.Atoi(text)
	if err != nil || version < 1 {
		return fmt.Errorf("%w: it has no format version", errForeign)
	}
	if version > newest {
		return fmt.Errorf("%w: it is version %d, and this program reads up to version %d", errNewer, version, newest)
	}
	return nil
}

// parseShapes returns the tensors without their data, and that data's size in
// the file.
func parseShapes(entries map[string]json.RawMessage) (map[string]tensor.Matrix, int, error) {
	shapes := make(map[string]tensor.Matrix)
	var offset, values int64
	for _, name := range sortedKeys(entries) {
		var e entry
		if json.Unmarshal(entries[name], &e) != nil || e.DType != dtype || len(e.Shape) != 2 || slices.Min(e.Shape) < 0 {
			return nil, 0, fmt.Errorf("%w: tensor %.40q is not a float32 matrix", errDamaged, name)
		}
		rows, cols := min(e.Shape[0], maxValues+1), min(e.Shape[1], maxValues+1)
		// An empty dimension counts as 1, or it would excuse the other.
		values += max(rows, 1) * int64(max(tensor.Stride(int(cols)), 1))
		if values > maxValues {
			return nil, 0, fmt.Errorf("%w: its tensors exceed %d MiB", errTooLarge, maxValues*valueSize>>20)
		}
		end := offset + rows*cols*valueSize
		if !slices.Equal(e.Offsets, []int64{offset, end}) {
			return nil, 0, fmt.Errorf("%w: tensor %.40q has the wrong offsets", errDamaged, name)
		}
		shapes[name], offset = tensor.Matrix{Rows: int(rows), Cols: int(cols)}, end
	}
	return shapes, int(offset), nil
}

// readBytes reads exactly n bytes, into a buffer that grows as they arrive.
func readBytes(r io.Reader, n int) ([]byte, error) {
	var b []byte
	for len(b) < n {
		grown := make([]byte, min(n, max(2*len(b), 128<<10)))
		_, err := io.ReadFull(r, grown[copy(grown, b):])
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return nil, errTruncated
		} else if err != nil {
			return nil, err
		}
		b = grown
	}
	return b, nil
}

// cutMatrix decodes the matrix at the start of b.
func cutMatrix(b []byte, rows, cols int) (m tensor.Matrix, rest []byte) {
	m = tensor.New(rows, cols)
	for i := 0; i < rows && cols > 0; i++ {
		row := m.Row(i)
		for j := range row {
			row[j] = math.Float32frombits(binary.LittleEndian.Uint32(b))
			b = b[valueSize:]
		}
	}
	return m, b
}

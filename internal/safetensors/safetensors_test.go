package safetensors

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pith/pith/tensor"
)

func sample() File {
	return File{
		Metadata: map[string]string{VersionKey: "1", "classes": `["é"]`},
		Tensors: map[string]tensor.Matrix{
			"w": tensor.Dense(2, 1, []float32{1, -2}).Clone(),
			"b": tensor.Dense(1, 1, []float32{0.5}),
		},
	}
}

func decode(b []byte) (File, error) { return Decode(bytes.NewReader(b), 1) }

func withHeader(header string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
}

func withTensor(version int, dtype, shape, offsets string) []byte {
	return withHeader(fmt.Sprintf(`{"__metadata__":{"format_version":"%d"},"w\n":{"dtype":%q,"shape":[%s],"data_offsets":[%s]}}`,
		version, dtype, shape, offsets))
}

// equal compares bit by bit, so that NaN equals itself.
func equal(f, g File) bool {
	return maps.Equal(f.Metadata, g.Metadata) && maps.EqualFunc(f.Tensors, g.Tensors, func(a, b tensor.Matrix) bool {
		return a.Rows == b.Rows && a.Cols == b.Cols && bytes.Equal(appendMatrix(nil, a), appendMatrix(nil, b))
	})
}

func TestBytesAreStable(t *testing.T) {
	want := withHeader(`{"__metadata__":{"checksum":"aac2acdb","classes":"[\"é\"]","format_version":"1"},` +
		`"b":{"dtype":"F32","shape":[1,1],"data_offsets":[0,4]},` +
		`"w":{"dtype":"F32","shape":[2,1],"data_offsets":[4,12]}}       `)
	want = append(want, "\x00\x00\x00\x3f\x00\x00\x80\x3f\x00\x00\x00\xc0"...)
	if got := Encode(sample()); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		f := File{map[string]string{VersionKey: "1", "": "<\x00\u2028>"}, map[string]tensor.Matrix{}}
		for range rng.IntN(5) {
			m := tensor.New(rng.IntN(3)*rng.IntN(150), rng.IntN(3)*rng.IntN(150))
			for i := range m.Data {
				m.Data[i] = math.Float32frombits(rng.Uint32())
			}
			f.Tensors[fmt.Sprint(rng.Uint32())] = m
		}
		got, err := Decode(iotest.HalfReader(bytes.NewReader(Encode(f))), 1)
		if err != nil || !equal(got, f) {
			t.Fatalf("the file changed; error: %v", err)
		}
		for name, m := range got.Tensors {
			if m.Stride != tensor.Stride(m.Cols) {
				t.Errorf("tensor %s has %d columns and stride %d", name, m.Cols, m.Stride)
			}
		}
	}
}

func TestAwkwardMetadataStaysLoadable(t *testing.T) {
	got, err := decode(Encode(File{Metadata: map[string]string{VersionKey: "1", checksumKey: "stale", "name": "\xe9\xe8"}}))
	if want := map[string]string{VersionKey: "1", "name": "\ufffd\ufffd"}; err != nil || !maps.Equal(got.Metadata, want) {
		t.Errorf("got %q, %v; want %q", got.Metadata, err, want)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	b := Encode(sample())
	for n := range b {
		want := errTruncated
		if n <= lengthSize {
			want = errForeign
		}
		if _, err := decode(b[:n]); err != want {
			t.Errorf("%d of %d bytes: got %v, want %v", n, len(b), err, want)
		}
	}
}

func TestEveryChangedByteIsRefusedOrHarmless(t *testing.T) {
	want := sample()
	b := Encode(want)
	for i := range b {
		for range 255 {
			b[i]++
			if got, err := decode(b); err == nil && !equal(got, want) {
				t.Fatalf("byte %d set to %#x changed the content", i, b[i])
			}
		}
		b[i]++ // back to the original
	}
}

func TestRefusalsAreClearAndCheap(t *testing.T) {
	for name, test := range map[string]struct {
		file []byte
		want error
	}{
		"table":           {[]byte("length,width,species\n5.1,3.5,setosa\n"), errForeign},
		"lucky brace":     {[]byte("12345678{}"), errForeign},
		"no metadata":     {withHeader(`{}`), errForeign},
		"no version":      {withHeader(`{"__metadata__":{"format":"pt"}}`), errForeign},
		"newer":           {withTensor(2, "I8", "3", "0,3"), errNewer},
		"bad JSON":        {withHeader(`{"`), errDamaged},
		"no checksum":     {withTensor(1, "F32", "0,0", "0,0"), errDamaged},
		"other type":      {withTensor(1, "I32", "1,1", "0,4"), errDamaged},
		"vector":          {withTensor(1, "F32", "1", "0,4"), errDamaged},
		"negative shape":  {withTensor(1, "F32", "-1,-1", "0,4"), errDamaged},
		"gap":             {withTensor(1, "F32", "1,1", "4,8"), errDamaged},
		"trailing byte":   {append(Encode(sample()), 0), errDamaged},
		"huge header":     {[]byte("\x00\x00\x00\x40\x00\x00\x00\x00{"), errTooLarge},
		"overflow":        {withTensor(1, "F32", "4294967296,4294967296", "0,0"), errTooLarge},
		"huge but empty":  {withTensor(1, "F32", "1000000000,0", "0,0"), errTooLarge},
		"huge padding":    {withTensor(1, "F32", "100000000,1", "0,400000000"), errTooLarge},
		"missing header":  {[]byte("\x00\x00\x00\x03\x00\x00\x00\x00{"), errTruncated},
		"missing weights": {withTensor(1, "F32", "10000,10000", "0,400000000"), errTruncated},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(test.file)
		runtime.ReadMemStats(&after)
		if !errors.Is(err, test.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %q, want one line with %q", name, err, test.want)
		}
		if n := after.TotalAlloc - before.TotalAlloc; n > 1<<20 {
			t.Errorf("%s: allocated %d bytes", name, n)
		}
	}
}

func TestReadErrorsPassThrough(t *testing.T) {
	b, want := Encode(sample()), errors.New("bad sector")
	for n := range len(b) + 1 {
		if _, err := Decode(io.MultiReader(bytes.NewReader(b[:n]), iotest.ErrReader(want)), 1); err != want {
			t.Errorf("after %d bytes: got %v, want %v", n, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(sample()))
	f.Add(withTensor(1, "F32", "0,3", "0,0"))
	f.Fuzz(func(t *testing.T, b []byte) {
		file, err := decode(b)
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("error of several lines: %q", err)
			}
			return
		}
		if again, err := decode(Encode(file)); err != nil || !equal(again, file) {
			t.Errorf("an accepted file does not survive a round trip; error: %v", err)
		}
	})
}

package dataset

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A wordIndex numbers distinct words from 0. It finds a short one with no branch on its length.
type wordIndex struct {
	keys  []wordKey // by code
	slots []int32   // a hash table of the codes of short words, plus 1
	shift uint8     // from a hash to a slot
	long  map[string]int32
}

// A wordKey is the bytes of a short word, then zeros, and last its length. A long word has longKey.
type wordKey struct{ a, b, c uint64 }

const keyBytes = 23

var longKey = wordKey{c: (keyBytes + 1) << 56}

// keyIn returns the key of a short word that is the first n bytes of b.
func keyIn(b *[keyBytes + 1]byte, n uint) wordKey {
	m := &prefixMasks[n]
	return wordKey{word(b[:]) & m.a, word(b[8:]) & m.b, word(b[16:])&m.c | uint64(n)<<56}
}

// prefixMasks[n] has the bits of the first n bytes.
var prefixMasks = func() (masks [keyBytes + 1]wordKey) {
	var b [keyBytes + 1]byte
	for n := range masks {
		masks[n], b[n] = wordKey{word(b[:]), word(b[8:]), word(b[16:])}, 0xff
	}
	return masks
}()

func keyOf(s string) wordKey {
	var b [keyBytes + 1]byte
	return keyIn(&b, uint(copy(b[:], s)))
}

// hashFactors are random, so that no file is always slow. No result depends on them.
var hashFactors = wordKey{rand.Uint64() | 1, rand.Uint64() | 1, rand.Uint64() | 1}

func (k wordKey) hash() uint64 {
	h := k.a*hashFactors.a + k.b*hashFactors.b + k.c*hashFactors.c
	return (h ^ h>>32) * hashFactors.a
}

// probe returns the code of a key, or else -1 and the free slot for it.
func (x *wordIndex) probe(k wordKey) (code int32, slot uint64) {
	for slot = k.hash() >> (x.shift & 63); ; slot = (slot + 1) & uint64(len(x.slots)-1) {
		if code = x.slots[slot] - 1; code < 0 || !x.keys[code].differs(k) {
			return code, slot
		}
	}
}

// find returns the code of a word, or -1.
func (x *wordIndex) find(s string) int32 {
	if len(s) <= keyBytes && x.slots != nil {
		code, _ := x.probe(keyOf(s))
		return code
	}
	if code, found := x.long[s]; found {
		return code
	}
	return -1
}

// findAll finds the cells of a strip as they are, with any spaces around them.
func (x *wordIndex) findAll(codes *[stripRows]int32, s *strip) {
	text, spans, stride, k := s.text, s.spans, s.stride, 0
	for i := range codes[:s.rows()] {
		start, end := uint(spans[k].start), uint(spans[k].end)
		if k += stride; end-start <= keyBytes && x.slots != nil {
			// Most words are in their first slot, which is worth trying without a call.
			key := keyIn((*[keyBytes + 1]byte)(text[start:start+keyBytes+1:start+keyBytes+1]), end-start)
			code := x.slots[key.hash()>>(x.shift&63)] - 1
			if code >= 0 && x.keys[code].differs(key) {
				code, _ = x.probe(key)
			}
			codes[i] = code
		} else {
			codes[i] = x.find(view(text[start:end]))
		}
	}
}

func (k wordKey) differs(other wordKey) bool { return (k.a^other.a)|(k.b^other.b)|(k.c^other.c) != 0 }

// add gives the next code to a word, which it keeps.
func (x *wordIndex) add(s string) int32 {
	code := int32(len(x.keys))
	if len(s) > keyBytes {
		if x.long == nil {
			x.long = map[string]int32{}
		}
		x.keys, x.long[s] = append(x.keys, longKey), code
		return code
	}
	x.reserve(len(x.keys) + 1)
	x.keys = append(x.keys, keyOf(s))
	x.place(code)
	return code
}

func (x *wordIndex) place(code int32) {
	if k := x.keys[code]; k != longKey {
		_, slot := x.probe(k)
		x.slots[slot] = code + 1
	}
}

// reserve makes room for n words. A small table is sparse, since a collision costs a wrong branch.
func (x *wordIndex) reserve(n int) {
	const sparseness, sparseSlots = 16, 4 << 10
	wanted := max(2*n, min(sparseness*n, sparseSlots))
	if wanted <= len(x.slots) {
		return
	}
	size := bits.Len(uint(wanted - 1))
	x.slots, x.shift = make([]int32, 1<<size), uint8(64-size)
	x.keys = slices.Grow(x.keys, n-len(x.keys))
	for code := range x.keys {
		x.place(int32(code))
	}
}

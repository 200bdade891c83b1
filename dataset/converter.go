package dataset

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pith/pith/internal/arith"
)

// A Converter reads named values, such as a decoded JSON object, as a [Scanner]
// would read a file of that one row. It is safe for concurrent use.
type Converter struct {
	schema Schema
	inputs []input
	unused []int
	names  []string               // of the inputs
	latest atomic.Pointer[keySet] // of the rows that spell them otherwise, since matching is slow
}

// A keySet is the keys of a row, and the one that each input has among them.
type keySet struct{ all, matched []string }

// NewConverter returns the converter for a valid schema, which must not be changed afterwards.
func NewConverter(s Schema) *Converter {
	inputs, unused := inputsOf(s)
	return &Converter{schema: s, inputs: inputs, unused: unused, names: namesOf(inputs)}
}

// Convert sets dst, which has an element for each field, to a row in the form of
// [Scanner.Row]. A value is nil if it is missing, and otherwise a string, a number
// of any real type, a [json.Number], a bool or a [time.Time]. A field that is
// used must have a key, and other keys are ignored.
func (c *Converter) Convert(dst []float64, row map[string]any) error {
	for _, place := range c.unused {
		dst[place] = math.NaN()
	}
	found, err := c.convert(dst, row, c.names)
	if found {
		return err
	}
	keys, err := c.match(row)
	if err == nil {
		_, err = c.convert(dst, row, keys)
	}
	return err
}

// convert takes a key for each input, and stops at one that is not found.
func (c *Converter) convert(dst []float64, row map[string]any, keys []string) (found bool, err error) {
	for j, key := range keys {
		value, found := row[key]
		if !found {
			return false, nil
		}
		in := &c.inputs[j]
		if dst[in.place], err = in.convertValue(value); err != nil {
			return true, fmt.Errorf("column %s: %w", quote(in.Name), err)
		}
	}
	return true, nil
}

// match returns the key of each input.
func (c *Converter) match(row map[string]any) ([]string, error) {
	absent := func(key string) bool {
		_, found := row[key]
		return !found
	}
	if k := c.latest.Load(); k != nil && len(k.all) == len(row) && !slices.ContainsFunc(k.all, absent) {
		return k.matched, nil
	}
	k := &keySet{all: slices.Sorted(maps.Keys(row))}
	positions, err := c.schema.findColumns(c.names, k.all, "the row", func(j int) string { return quote(k.all[j]) })
	if err != nil {
		return nil, err
	}
	k.matched = appendElements(nil, k.all, positions)
	c.latest.Store(k)
	return k.matched, nil
}

// convertValue takes a number as it is if the field holds numbers, and anything else as its text.
func (in *input) convertValue(value any) (float64, error) {
	switch value := value.(type) {
	case nil:
		return math.NaN(), nil
	case float64:
		return in.convertFloat(value, 64)
	case json.Number:
		if x, ok := point.parsePlain(string(value)); ok && in.holdsNumbers() {
			return x, nil
		}
	case time.Time:
		if in.kind == timeKind {
			return in.convertText(value.Format("15:04:05.999999999"))
		}
		return in.convertText(value.Format(time.RFC3339Nano))
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return in.convertText(strings.TrimSpace(v.String()))
	case v.Kind() == reflect.Bool:
		return in.convertBool(v.Bool())
	case v.CanFloat():
		return in.convertFloat(v.Float(), v.Type().Bits())
	case v.CanInt():
		return in.convertText(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		return in.convertText(strconv.FormatUint(v.Uint(), 10))
	}
	return 0, fmt.Errorf("a value must be a number, a text, a bool, a time or nil, not %T", value)
}

// convertBool takes the first pair of words for false and true that the field's categories have.
func (in *input) convertBool(b bool) (float64, error) {
	if in.categories != nil {
		for _, pair := range [...][2]string{{"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"}} {
			if in.categories.Find(pair[0]) >= 0 && in.categories.Find(pair[1]) >= 0 {
				return in.convertText(pair[arith.OneIf(b)])
			}
		}
	}
	return in.convertText(strconv.FormatBool(b))
}

func (in *input) convertFloat(x float64, bits int) (float64, error) {
	if math.IsNaN(x) {
		return math.NaN(), nil
	}
	if in.holdsNumbers() && !math.IsInf(x, 0) {
		return x, nil
	}
	return in.convertText(strconv.FormatFloat(x, 'f', -1, bits))
}

// convertText tries the notation of training, and then the one that the text itself shows.
func (in *input) convertText(text string) (float64, error) {
	if v, ok := in.convert(text); ok {
		return v, nil
	}
	own, alone := *in, sample{{cells: []string{text}}}
	own.mark = alone.findMark(in.mark, ',')
	own.adoptOrder(alone)
	if v, ok := own.convert(text); ok {
		return v, nil
	}
	return 0, fmt.Errorf("%s %s", quote(text), own.problem(text))
}

package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/pith/pith/internal/program"
)

// literals spell values and types in one language. They use printable ASCII only.
type literals struct {
	quote        func(string) string
	double       func(float64) string
	floatSuffix  string
	nan          string
	single, wide string   // the types of 32 and 64 bits
	unsigned     string   // the format of an unsigned type, given its bits
	templates    []string // the patterns of the files that define the language's templates
}

var (
	goLiterals  = literals{strconv.QuoteToASCII, goDouble, "", "float32(math.NaN())", "float32", "float64", "uint%d", []string{"*_go.tmpl"}}
	cLiterals   = literals{cString, cDouble, "f", "NAN", "float", "double", "uint%d_t", []string{"*_c.tmpl", "*_any.tmpl"}}
	intLiterals = literals{quote: cString, double: cDouble, templates: []string{"*_int.tmpl", "*_any.tmpl"}}
)

// functions are those that templates may call.
func (l literals) functions() template.FuncMap {
	return template.FuncMap{
		"quote": l.quote, "comment": cQuote, "upper": strings.ToUpper,
		"float": l.float, "floats": l.floats, "double": l.double,
		"type": l.floatType, "number": l.number, "numbers": l.numbers, "unsigned": l.unsignedType,
		"units": units, "parity": parity, "hasNUL": hasNUL,
		"ints": ints, "flat": program.Flat,
	}
}

func goDouble(x float64) string { return decimal(x, -1, 64) }

// cDouble goes by way of a long double, because -fsingle-precision-constant rounds a
// literal without a suffix to 32 bits. With 17 digits, rounding twice gives x back.
func cDouble(x float64) string { return "(double)" + decimal(x, 17, 64) + "L" }

func (l literals) float(x float32) string {
	if x != x {
		return l.nan
	}
	return decimal(float64(x), -1, 32) + l.floatSuffix
}

// number spells x in 64 bits or in 32.
func (l literals) number(wide bool, x float64) string {
	if wide {
		return l.double(x)
	}
	return l.float(float32(x))
}

func (l literals) floatType(wide bool) string {
	if wide {
		return l.wide
	}
	return l.single
}

// unsignedType returns the smallest type that can index an array of that length.
func (l literals) unsignedType(length int) string {
	bits := 8
	for bits < 32 && length > 1<<bits {
		bits *= 2
	}
	return fmt.Sprintf(l.unsigned, bits)
}

// decimal is a floating-point literal of at most that many digits, or for -1 the shortest that gives x back.
func decimal(x float64, digits, bits int) string {
	text := strconv.FormatFloat(x, 'g', digits, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func (l literals) floats(values []float32) string { return initializer(values, l.float) }

func (l literals) numbers(wide bool, values []float64) string {
	return initializer(values, func(x float64) string { return l.number(wide, x) })
}

func ints(values []int) string { return initializer(values, strconv.Itoa) }

// initializer returns the lines that initialize an array.
func initializer[T any](values []T, literal func(T) string) string {
	const perLine = 8
	var out strings.Builder
	for line := range slices.Chunk(values, perLine) {
		separator := "\n\t"
		for _, x := range line {
			out.WriteString(separator + literal(x) + ",")
			separator = " "
		}
	}
	return out.String()
}

// cString returns a constant expression for a C string.
func cString(text string) string {
	const longestLiteral = 4095 // that C99 promises to accept
	if len(text) <= longestLiteral {
		return cQuote(text)
	}
	var out strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&out, `'\%03o', `, b)
	}
	return "\n#ifdef __cplusplus\n" + cQuote(text) + "\n#else\n(const char[]){" + out.String() + "0}\n#endif\n"
}

// cQuote returns a string literal that is also safe in a comment of either style.
// Its escapes are octal, because a hexadecimal one would swallow the digits after it.
func cQuote(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"', b == '\\', b == '?': // two question marks start a trigraph
			out.Write([]byte{'\\', b})
		case b < ' ', b > '~', b == '*':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

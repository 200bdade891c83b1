package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// literals spell values in one language. They use printable ASCII only.
type literals struct {
	quote       func(string) string
	floatSuffix string
}

var (
	goLiterals = literals{quote: strconv.QuoteToASCII}
	cLiterals  = literals{quote: cString, floatSuffix: "f"}
)

func double(x float64) string { return decimal(x, 64) }

func (l literals) float(x float32) string { return decimal(float64(x), 32) + l.floatSuffix }

// decimal is the shortest floating-point literal that gives x back.
func decimal(x float64, bits int) string {
	text := strconv.FormatFloat(x, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func (l literals) floats(values []float32) string { return initializer(values, l.float) }

func doubles(values []float64) string { return initializer(values, double) }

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
	return "(const char[]){" + out.String() + "0}"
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

package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// portable is the back end that writes Go. Its vectors have one lane, so it has no tails.
//
// Go forbids a pointer past the end of its object, which a loop's last step
// would make. So an address is an offset from the start of its span.
type portable struct{ *program }

func newPortable(p *program) backend { return portable{p} }

func (g portable) registers() map[class][]string {
	return map[class][]string{integer: numbered("i", 32), vector: numbered("v", g.vectors)}
}

func (g portable) function(name, body string) string {
	// declare lists the distinct names that the body mentions.
	declare := func(pattern, format string) string {
		var lines strings.Builder
		seen := map[string]bool{}
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(body, -1) {
			if !seen[match[1]] {
				seen[match[1]] = true
				fmt.Fprintf(&lines, format, match[1])
			}
		}
		return lines.String()
	}
	return fmt.Sprintf("\nfunc %s(p *%s) {\nvar (\n%s%s%s)\n%s}\n", name, g.kernel.args,
		declare(`unsafe\.Add\((\w+),`, "%s = unsafe.Pointer(unsafe.SliceData(p.%[1]s.data))\n"),
		declare(`\b(i\d+)\b`, "%s int\n"), declare(`\b(v\d+)\b`, "%s float32\n"), body)
}

func (g portable) file(functions string) string {
	return "//lint:file-ignore SA4006 Variables stand for registers, which are not always read again.\n\n" +
		packageName + "import (\n\"math\"\n\"unsafe\"\n)\n\n" +
		"func choose(c bool, yes, no float32) float32 {\nif c {\nreturn yes\n}\nreturn no\n}\n" + functions
}

// goMem prints an address as an unsafe.Pointer.
type goMem struct{ Mem }

func (a goMem) String() string {
	pointer := fmt.Sprintf("unsafe.Add(%s, %s)", a.base.span, a.base)
	if a.index.value != nil {
		pointer = fmt.Sprintf("unsafe.Add(%s, %s)", pointer, a.index.Int)
	}
	if a.offset != 0 {
		pointer = fmt.Sprintf("unsafe.Add(%s, %d)", pointer, a.offset)
	}
	return pointer
}

// spell names a constant, and leaves any other value as it is.
func spell(v *value) *value {
	switch {
	case !v.constant:
	case v.class == integer:
		v.name = fmt.Sprint(v.number)
	case math.IsInf(float64(math.Float32frombits(v.bits[0])), 0):
		v.name = fmt.Sprintf("math.Float32frombits(%#x)", v.bits[0])
	default:
		v.name = fmt.Sprintf("float32(%v)", math.Float32frombits(v.bits[0]))
	}
	return v
}

// asBits prints a vector as a uint32.
type asBits struct{ Vec }

func (b asBits) String() string {
	if b.constant {
		return fmt.Sprintf("%#x", b.bits[0])
	}
	return fmt.Sprintf("math.Float32bits(%s)", b.Vec)
}

// let assigns an expression, whose format uses its operands in order, to a new value.
func (g portable) let(d *value, format string, operands ...any) *value {
	g.emitFunc(func() string { return fmt.Sprintf("%s = %s", d, fmt.Sprintf(format, operands...)) }, append(operands, d)...)
	return d
}

func (g portable) float(format string, operands ...any) Vec {
	return Vec{g.let(freshVec().value, format, operands...)}
}

func (g portable) int(format string, operands ...any) Int {
	return Int{g.let(freshInt().value, format, operands...)}
}

func (g portable) move(dst, src *value) { g.emitMove("%[2]s = %[1]s", spell(src), dst) }

func (g portable) Arg(field string) Int   { return g.int("p.%s", field) }
func (g portable) param(field string) Vec { return g.float("p.%s", field) }
func (g portable) pointer(string) Int     { return g.int("0") }
func (g portable) stride(span string) Int { return g.Arg(span + ".stride") }
func (g portable) LoadInt(from Mem) Int   { return g.int("int(*(*int32)(%s))", goMem{from}) }

func (g portable) compute(o op, a, b Int) Int {
	return g.int("%s %s %s", a, []string{add: "+", mul: "*"}[o], spell(b.value))
}

func (g portable) Multiples(stride Int, n int) []Index {
	all := []Index{{}, {stride, 1}}
	for i := 2; i < n; i++ {
		all = append(all, Index{g.compute(mul, stride, Imm(i)), 1})
	}
	return all[:n]
}

func (g portable) align()            {}
func (g portable) jump(label string) { g.emit("goto %s", label) }

func (g portable) jumpIf(a Int, c comparison, b Int, label string) {
	operators := []string{less: "<", atLeast: ">=", equal: "==", unequal: "!="}
	g.emit("if %s %s %s {\ngoto %s\n}", a, operators[c], spell(b.value), label)
}

func (g portable) countDown(n Int, label string) {
	g.emit("if %s--; %[1]s != 0 {\ngoto %s\n}", n, label)
}

func (g portable) Tail(Int) *Tail             { return nil }
func (g portable) Load(from Mem, _ *Tail) Vec { return g.float("*(*float32)(%s)", goMem{from}) }
func (g portable) Store(to Mem, v Vec, _ *Tail) {
	g.emit("*(*float32)(%s) = %s", goMem{to}, spell(v.value))
}
func (g portable) Broadcast(from Mem) Vec   { return g.Load(from, nil) }
func (g portable) Factor(from Mem) Vec      { return g.Load(from, nil) }
func (g portable) StoreFirst(to Mem, v Vec) { g.Store(to, v, nil) }
func (g portable) Prefetch(Mem)             {}
func (g portable) swap(a Vec, _ int) Vec    { return a }

func (g portable) StoreSums(to Mem, vs []Vec) {
	for _, v := range vs {
		g.Store(to, v, nil)
		to.offset += 4
	}
}

func (g portable) LoadColumns(row func(i int) Mem, _ int) []Vec {
	columns := make([]Vec, 4)
	for j := range columns {
		from := row(0)
		from.offset += 4 * j
		columns[j] = g.Load(from, nil)
	}
	return columns
}

func (g portable) binary(o op, a, b Vec) Vec {
	switch o {
	case minimum:
		return g.IfLess(a, b, a, b)
	case maximum:
		return g.IfLess(b, a, a, b)
	case add, sub, mul, div:
		return g.float("%s %s %s", spell(a.value), []string{add: "+", sub: "-", mul: "*", div: "/"}[o], spell(b.value))
	}
	operators := []string{and: "&", xor: "^", addInt: "+", subInt: "-", mulInt: "*"}
	return g.float("math.Float32frombits(%s %s %s)", asBits{a}, operators[o], asBits{b})
}

func (g portable) MulAdd(a, b, c Vec) Vec {
	return g.float("%[2]s*%[3]s + %[1]s", spell(c.value), spell(a.value), spell(b.value))
}

func (g portable) RoughInvSqrt(a Vec) Vec { return g.float("1 / float32(math.Sqrt(float64(%s)))", a) }

func (g portable) Sqrt(a Vec) Vec { return g.float("float32(math.Sqrt(float64(%s)))", a) }

func (g portable) IfLess(a, b, yes, no Vec) Vec {
	return g.float("choose(%s < %s, %s, %s)", spell(a.value), spell(b.value), spell(yes.value), spell(no.value))
}

func (g portable) Shift(s shift, a Vec, n int) Vec {
	forms := []string{left: "%s << %d", right: "%s >> %d", rightSigned: "uint32(int32(%s) >> %d)"}
	return g.float("math.Float32frombits("+forms[s]+")", asBits{a}, n)
}

func (g portable) ToFloat(a Vec) Vec { return g.float("float32(int32(%s))", asBits{a}) }

package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pith/pith/internal/arith"
)

const (
	plain         = "size,colour,kind\n1.5,red,a\n2,blue,b\n-3.25,red,a\nNA,,b\n"
	plainContents = "[1.5 2 -3.25 NaN] [blue red] [1 0 1 -1] [a b] [0 1 0 1]"
)

func compress(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

// spellings holds the table plain as other programs write it.
func spellings() map[string]string {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	_, body, _ := strings.Cut(plain, "\n")
	return map[string]string{
		"plain":               plain,
		"BOM":                 "\ufeff" + plain,
		"gzip":                compress(plain),
		"CRLF":                replace("\n", "\r\n"),
		"CR":                  replace("\n", "\r"),
		"no final line end":   strings.TrimSpace(plain),
		"blank lines":         replace("\n", "\n\n  \n"),
		"tabs":                replace(",", "\t"),
		"semicolons":          replace(",", ";"),
		"decimal commas":      replace(",", ";", ".", ","),
		"quoted commas":       replace("1.5", `"1,5"`, "-3.25", `"-3,25"`),
		"padding":             replace(",", " , ", "red", "red\u00a0"),
		"padded quotes":       replace(",red", `, "red"`),
		"trailing separator":  replace("\n", ",\n"),
		"trailing in rows":    replace("a\n", "a,\n", "b\n", "b,\n"),
		"no header":           body,
		"title":               "Survey, 2024\n\n" + plain,
		"padded title":        "Survey,,\n,,\n" + plain,
		"sep line":            "sep=;\n" + replace(",", ";"),
		"pandas index":        ",size,colour,kind\n0,1.5,red,a\n1,2,blue,b\n2,-3.25,red,a\n3,,,b\n",
		"R row names":         "size,colour,kind\n1,1.5,red,a\n2,2,blue,b\n3,-3.25,red,a\n4,NA,NA,b\n",
		"spaces round quotes": replace("red", ` "red" `),
		"pipes":               replace(",", "|"),
		"pipes and commas":    replace(",", "|", ".", ","),
		"Markdown":            "| size | colour | kind |\n|--:|:-:|--|\n|1.5|red|a|\n|2|blue|b|\n| -3.25 | red | a |\n| NA | | b |\n",
		"psql":                " size | colour | kind\n------+--------+-----\n" + strings.NewReplacer(",", " | ", "NA", "  ").Replace(body) + "(4 rows)\n",
		"spaces":              replace(",,", ` "" `, ",", "   ", "\n", " \n  "),
		"spaces and commas":   replace(",,", " NA ", ",", " ", ".", ","),
		"spaces and a title":  "A survey of four things\n" + replace(",,", " NA ", ",", " "),
		"SOM_PAK":             "2\n# by hand\n" + strings.NewReplacer(",,", " NA ", ",", " ").Replace(body),
		"comments":            strings.Repeat("# a; b; \"c\n", 40) + "\n# by A, B, C\n" + plain,
		"comments, no header": "% survey\n" + body,
		"commented header":    "# survey\n# " + plain,
		"NumPy":               "# " + replace(",,", " nan ", ",", " "),
		"R subset":            "\"size\" \"colour\" \"kind\"\n\"50\" 1.5 \"red\" \"a\"\n\"7\" 2 \"blue\" \"b\"\n\"9\" -3.25 \"red\" \"a\"\n\"12\" NA NA \"b\"\n",
		"formatted numbers":   replace("1.5", "150%", "-3.25", "−$3.25", "\n2,", "\n+2e0,"),
	}
}

func TestReadSpellings(t *testing.T) {
	for name, text := range spellings() {
		t.Run(name, func(t *testing.T) {
			table, err := Read(iotest.OneByteReader(strings.NewReader(text)), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got := contents(table); got != plainContents {
				t.Errorf("got %s, want %s", got, plainContents)
			}
		})
	}
}

func TestReadValues(t *testing.T) {
	for name, c := range map[string]struct {
		text         string
		options      Options
		want, notice string
	}{
		"label by number":   {"y,x\nb,1\na,2\n", Options{Label: "1"}, "[1 2] [a b] [1 0]", `the label is "y"`},
		"label in any case": {"y,x\nb,1\na,2\n", Options{Label: "Y"}, "[1 2] [a b] [1 0]", "number 1 of 2"},
		"ignored":           {"x,z,y\n1,oops,a\n2,3,b\n", Options{Ignore: []string{"z"}}, "[1 2] [a b] [0 1]", `ignored as asked: "z"`},
		"numeric classes":   {"x,y\n1,10\n2,+2\n3,2.0\n4,-1\n", Options{}, "[1 2 3 4] [-1 +2 10] [2 1 1 0]", "only one row"},
		"missing label":     {"x,y\n1,a\n2,\n,\n3,b\n", Options{}, "[1 3] [a b] [0 1]", "1 row with no label, the first on line 3"},
		"text last":         {"x,y\n1,a\n2,b\n", Options{Unlabelled: true}, "[1 2] [a b] [0 1]", "the last column"},
		"unlabelled":        {"x,y\n1,a\n2,a\n", Options{Unlabelled: true, Keep: []string{"y"}}, "[1 2] [a] [0 0] [] []", "1 column of categories"},
		"map of one class":  {"x,y\n1,a\n2,a\n", Options{Unlabelled: true, Label: "y"}, "[1 2] [a] [0 0]", "1 class"},
		"forced categories": {"zip,y\n010,a\n20,b\n", Options{Categories: []string{"zip"}}, "[010 20] [0 1] [a b] [0 1]", `categories: "zip"`},
		"mixed categories":  {"n,y\n1,a\n2+,b\n1.0,a\n2+,b\n", Options{}, "[1 2+] [0 1 0 1] [a b] [0 1 0 1]", "mixes numbers with text"},
		"thousands":         {"x;y\n1.234;a\n5,5;b\n", Options{}, "[1234 5.5] [a b] [0 1]", "decimal comma"},
		"chosen mark":       {"x;y\n1,234;a\n5;b\n", Options{Decimal: "point"}, "[1234 5] [a b] [0 1]", "numbers"},
		"dates":             {"d,y\n1970-01-02,a\n1970-01-01T01:01:00+01:00,b\n", Options{}, "[86400 60] [a b] [0 1]", "1 column of dates"},
		"numbered header":   {"0,1,2\n5,7,0\n6,8,1\n", Options{}, "[5 6] [7 8] [0 1] [0 1]", `Options{Header: "no"}`},
		"forced data":       {"0,1,2\n5,7,0\n", Options{Header: "no"}, "[0 5] [1 7] [0 2] [1 0]", `"column 3"`},
		"forced header":     {"9,8\n5,0\n6,1\n", Options{Header: "yes"}, "[5 6] [0 1] [0 1]", `the label is "8"`},
		"text, no header":   {"u,a\nv,b\nu,a\n", Options{}, "[u v] [0 1 0] [a b] [0 1 0]", `Options{Header: "yes"}`},
		"sparse first row":  {",,a\n1,2,b\n3,4,a\n", Options{}, "[NaN 1 3] [NaN 2 4] [a b] [0 1 0]", "2 missing values"},
		"lookalikes":        {"x,y\n1,Yes\n2,yes\n", Options{}, "[1 2] [Yes yes] [0 1]", `both "Yes" and "yes"`},
	} {
		t.Run(name, func(t *testing.T) {
			table := mustRead(t, c.text, c.options)
			if got := contents(table); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			wantNotice(t, table.Notices, c.notice)
		})
	}
}

func TestReadLeavesOut(t *testing.T) {
	from := func(start int) func(int) any { return func(i int) any { return start + i } }
	scattered := func(i int) any { return 5000 + i*i*7 }
	for _, c := range []struct {
		name string
		cell func(i int) any
		kept bool
	}{
		{"n", from(0), false},
		{"customer", from(5001), false},
		{"shuffled", func(i int) any { return i * 7 % 120 }, false},
		{"Sample Number", func(i int) any { return i % 50 }, false},
		{"CustomerID", scattered, false},
		{"name", func(i int) any { return fmt.Sprint("person ", i) }, false},
		{"born", func(i int) any { return fmt.Sprintf("%d/02/2024", 1+i%9) }, false},
		{"nothing", func(int) any { return "?" }, false},
		{"income", scattered, true},
		{"lipid", scattered, true},
		{"seen", from(1_700_000_000), true},
		{"built", from(1900), true},
		{"time", from(0), true},
		{"phase", func(i int) any { return i % 24 }, true},
		{"store_id", func(i int) any { return i % 5 }, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := mustRead(t, withColumn(c.name, 120, c.cell), Options{})
			if kept := table.Columns[0].Name == c.name; kept != c.kept {
				t.Errorf("kept = %v, want %v", kept, c.kept)
			}
			if !c.kept {
				wantNotice(t, table.Notices, quote(c.name)+" is left out")
			}
		})
	}
	if table := mustRead(t, withColumn("id", 30, from(1)), Options{Keep: []string{"id"}}); len(table.Columns) != 2 {
		t.Error("a column in Keep was left out")
	}
}

func TestReadErrors(t *testing.T) {
	stray := func(at int, cell string) string {
		return withColumn("w", at+30, func(i int) any {
			if i == at {
				return cell
			}
			return float64(i) / 4
		})
	}
	labelled := func(n int, format string) string {
		return lines("x,y", n, func(i int) string { return fmt.Sprintf("1.5,"+format, i*3) })
	}
	for name, c := range map[string]struct {
		text    string
		options Options
		want    string
	}{
		"empty":            {" \n", Options{}, "empty"},
		"header only":      {"x,y\n", Options{}, "no data rows"},
		"Latin-1":          {"x,y\r\n1,a\r\n2,caf\xe9\r\n", Options{}, "line 3 is not UTF-8"},
		"UTF-16":           {"x\x00,\x00y\x00", Options{}, "line 1 is not UTF-8"},
		"cut gzip":         {compress(plain)[:40], Options{}, "gzip"},
		"other separator":  {"x:y\n1:a\n", Options{}, "separate columns with"},
		"short row":        {plain + "1,a\n", Options{}, "line 6 has 2 cells, not 3"},
		"long row":         {plain + "1,5,red,\n", Options{}, "line 6 has 4 cells, not 3"},
		"title, no header": {"Survey\n1,2,a\n3,4,b\n", Options{}, `line 1 has 1 cell, not 3 (it starts with "Survey")`},
		"open quote":       {plain + "1,\"red,a\n2,red,b\n", Options{}, "line 6 has a quote"},
		"duplicate names":  {"x,x,y\n1,2,a\n", Options{}, `columns 1 and 2 are both named "x"`},
		"repeated header":  {plain + plain, Options{}, "line 6 repeats the header"},
		"doubtful header":  {"7,oops,3\n1,2,0\n4,5,1\n", Options{}, `Options{Header: "yes"} or Options{Header: "no"}`},
		"stray word":       {stray(3, "oops"), Options{}, `line 5, column "w": "oops" is not a number`},
		"late stray word":  {stray(20000, "oops"), Options{}, `line 20002, column "w"`},
		"infinity":         {stray(0, "-Inf"), Options{}, `"-Inf" is infinite`},
		"overflow":         {stray(1, "1e999"), Options{}, "too large"},
		"mixed marks":      {stray(1, `"1,5"`), Options{}, "decimal point of the other numbers"},
		"doubtful mark":    {"x;y\n1.234;a\n2.345;b\n", Options{}, `Options{Decimal: "comma"}`},
		"stray in dates":   {"d,y\n2024-01-30,a\n2024-01-31,b\n2024-02-31,a\n", Options{}, `line 4, column "d": "2024-02-31" is not a date`},
		"totals":           {lines("x,y", 8, func(i int) string { return fmt.Sprint("2,", i%2) }) + "16,4\n", Options{}, "line 10 holds the totals"},
		"one class":        {"x,y\n1,1\n2,1.0\n", Options{}, "only one class"},
		"sparse label":     {"x,y\n1,a\n2,\n3,\n", Options{}, "a value in 1 of 3 rows"},
		"unique label":     {labelled(50, "p%d"), Options{}, "looks like an identifier"},
		"unknown label":    {plain, Options{Label: "4"}, `Options.Label "4" matches no column`},
		"ignored label":    {plain, Options{Ignore: []string{"3"}}, "both the label and in Options.Ignore"},
		"no inputs":        {plain, Options{Ignore: []string{"1", "2"}}, "no input columns"},
		"bad header":       {plain, Options{Header: "maybe"}, "yes or no"},
		"bad decimal":      {plain, Options{Decimal: "dot"}, "point or comma"},
		"many classes":     {labelled(MaxClasses+1, "%d"), Options{Task: Classify}, "line 1002"},
		"many categories":  {stray(MaxMapCategories, "1"), Options{Unlabelled: true, Categories: []string{"w"}}, "more than 1000 categories"},
		"many columns":     {strings.Repeat("1,", MaxColumns) + "1", Options{}, "the limit is 100000"},
		"long cell":        {stray(1, strings.Repeat("x", MaxCellBytes+1)), Options{}, "line 3, column 1"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(strings.NewReader(c.text), c.options)
			wantError(t, err, c.want)
		})
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (n int, err error) {
	for n+len(e) <= len(p) {
		n += copy(p[n:], e)
	}
	if n == 0 {
		n = copy(p, e)
	}
	return n, nil
}

func TestLimitsStopEndlessInput(t *testing.T) {
	_, err := Read(endless("x"), Options{})
	wantError(t, err, "line 1 is longer")
	_, err = Read(io.MultiReader(strings.NewReader(plain+`"`), endless("xxxxxxxxxxxxxxx\n")), Options{})
	wantError(t, err, "never closed")
}

func TestReadFile(t *testing.T) {
	spam, err := ReadFile("../testdata/spam.csv", Options{})
	if err != nil {
		t.Fatal(err)
	}
	if spam.Rows() != 4601 || len(spam.Columns) != 57 || !slices.Equal(arith.Histogram(spam.Labels, 2), []int{2788, 1813}) {
		t.Errorf("got %d rows, %d columns and classes of %v", spam.Rows(), len(spam.Columns), arith.Histogram(spam.Labels, 2))
	}
	_, err = ReadFile("absent.csv", Options{})
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "absent.csv: ") {
		t.Errorf("got error %v", err)
	}
}

func TestThreadsAndChunksLeaveTheTableAlike(t *testing.T) {
	withProcessors(t, 5)
	const rows = 6000
	text := lines("group,x,late,y", rows, func(i int) string {
		late, label := fmt.Sprintf("%0*d", 1+i%2, i%4), "ab"[i%2:][:1]
		if i > rows/2 {
			late = "word"
		}
		if i%1000 == 500 {
			label = "NA"
		}
		return fmt.Sprintf("P%d,%v,%s,%s", i%50, math.Sqrt(float64(i)), late, label)
	})
	o := Options{Group: "group", Keep: []string{"group"}, Threads: 1}
	want := mustRead(t, text, o)
	if x, late := want.Columns[1].Numbers, want.Columns[2].Categories; x[len(x)-1] != math.Sqrt(rows-1) || fmt.Sprint(late) != "[0 01 03 2 word]" {
		t.Errorf("the last number is %v, and the late words are %q", x[len(x)-1], late)
	}
	wantNotice(t, want.Notices, "left out 6 rows with no label, the first on line 502")
	for _, o.Threads = range []int{2, 5} {
		padded := strings.ReplaceAll(text, "\n", strings.Repeat(" ", 50*o.Threads)+"\n")
		if !reflect.DeepEqual(mustRead(t, padded, o), want) {
			t.Errorf("%d threads change the table", o.Threads)
		}
	}
}

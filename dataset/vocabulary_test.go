package dataset

import (
	"fmt"
	"strconv"
	"sync"
	"testing"
)

func TestKey(t *testing.T) {
	for want, texts := range map[string][]string{
		"1.5":      {"1.5", "01.50", "+1,5", " 15e-1 ", "0.015E+02"},
		"-.05":     {"-0.05", "-5e-2"},
		"100000":   {"1e+05", "100000."},
		"0":        {"-0.0", "000", "0e9"},
		"1,000":    {"1,000"},
		"1e1000":   {"1E1000"},
		"new york": {"New York", "_NEW__york.", "new\u00a0York"},
		"évry\xff": {"ÉVRY\xff"},
		"":         {"", " ", "."},
	} {
		for _, text := range texts {
			if got := Key(text); got != want {
				t.Errorf("Key(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestFind(t *testing.T) {
	names := []string{"1", "3.1", "3.10", "1234", "9007199254740992", "a", "A", "Biscoe", "NA", "Null", "_"}
	v := NewVocabulary(names)
	var readers sync.WaitGroup
	for text, want := range map[string]string{
		"1.0": "1", "+1": "1", "1,0": "1", "1,000": "", "01234": "1234", "9007199254740993": "",
		"3.1": "3.1", "3.10": "3.10", "3.100": "", "a": "a", " A ": "A", "a_": "", "BISCOE": "Biscoe",
		"NA": "NA", " NA": "NA", "na": "", "Na": "NA", "NULL": "", "nULL": "Null", "": "", " ": "",
	} {
		readers.Add(1)
		go func() {
			defer readers.Done()
			got := ""
			if i := v.Find(text); i >= 0 {
				got = names[i]
			}
			if got != want {
				t.Errorf("Find(%q) gives %q, want %q", text, got, want)
			}
		}()
	}
	readers.Wait()
	for _, text := range []string{"Biscoe", " BISCOE", "1.0", "unknown"} {
		if n := testing.AllocsPerRun(10, func() { v.Find(text) }); n > 0 {
			t.Errorf("Find(%q) allocates %v times", text, n)
		}
	}
}

func TestOlderLayoutsFindNumbersByValue(t *testing.T) {
	const text = "price\n\"$1,000\"\n12.5%\n$5\n"
	s := Schema{Fields: []Field{{Name: "price", Categories: []string{"$5", "0.125", "1000", "5"}}}, Layout: Layout{Separator: ","}}
	for verbatim, want := range map[bool]string{false: "[2][1][0]", true: "[NaN][NaN][0]"} {
		s.Layout.Verbatim = verbatim
		if got, _, err := scan(text, s, false); got != want || err != nil {
			t.Errorf("verbatim %v: got %s and error %v, want %s", verbatim, got, err, want)
		}
	}
	if !mustRead(t, plain, Options{}).Layout.Verbatim {
		t.Error("a new table is not verbatim")
	}
}

func BenchmarkVocabulary(b *testing.B) {
	names := make([]string, 1_000_000)
	for i := range names {
		names[i] = fmt.Sprint("name ", i)
	}
	b.Run("build="+strconv.Itoa(len(names)), func(b *testing.B) {
		for b.Loop() {
			NewVocabulary(names)
		}
	})
	v := NewVocabulary(names[:1000])
	for name, text := range map[string]string{"exact": "name 500", "forgiving": "Name_500"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				v.Find(text)
			}
		})
	}
}

// Package export writes a model as standalone source code, in Go or in C.
package export

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"go/token"
	"regexp"
	"strings"
	"text/template"

	"github.com/pith/pith"
)

var (
	//go:embed go.tmpl
	goTemplate string
	//go:embed c.tmpl
	cTemplate string

	// Each defines the template "inputs", which prints the function encode and all that it needs.
	//go:embed inputs_go.tmpl
	goInputs string
	//go:embed inputs_c.tmpl
	cInputs string
)

// Go returns one file of the named package, which imports nothing but math.
func Go(m *pith.Model, name string) ([]byte, error) {
	source, err := render(goTemplate+goInputs+goCategories, goLiterals, newListing(m, name))
	if err != nil {
		return nil, err
	}
	return format.Source(source)
}

// C returns one C99 header, all of whose identifiers start with the name.
func C(m *pith.Model, name string) ([]byte, error) {
	p := newListing(m, name)
	p.dropNULs()
	return render(cTemplate+cInputs+cCategories, cLiterals, p)
}

// CheckName reports whether a name can serve as a Go package and as a C prefix.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z][a-z0-9_]*$`).MatchString(name) || token.IsKeyword(name) {
		return fmt.Errorf("the name %q must be a letter and then letters, digits or _, in lower case, and no Go keyword", name)
	}
	return nil
}

func render(text string, l literals, p *listing) ([]byte, error) {
	if err := CheckName(p.Name); err != nil {
		return nil, err
	}
	functions := template.FuncMap{"quote": l.quote, "float": l.float, "floats": l.floats, "double": double, "doubles": doubles, "upper": strings.ToUpper, "comment": cQuote}
	var source bytes.Buffer
	err := template.Must(template.New("").Funcs(functions).Parse(text)).Execute(&source, p)
	return source.Bytes(), err
}

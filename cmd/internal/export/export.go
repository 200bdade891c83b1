// Package export writes a model as standalone source code, in Go or in C.
package export

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"go/token"
	"regexp"
	"slices"
	"text/template"

	"github.com/pith/pith"
)

// templates holds a file for each kind of export. Those whose names end in _go, _c or _int define parts, which any of that
// language may use. Those in _any are for both kinds of C.
//
//go:embed *.tmpl
var templates embed.FS

// Go returns one file of the named package, which imports nothing but math.
func Go(m *pith.Model, name string) ([]byte, error) {
	source, err := render("go.tmpl", goLiterals, name, modelListing(m, name))
	if err != nil {
		return nil, err
	}
	return format.Source(source)
}

// C returns one C99 header, all of whose identifiers start with the name.
func C(m *pith.Model, name string) ([]byte, error) {
	l := modelListing(m, name)
	l.dropNULs()
	return render("c.tmpl", cLiterals, name, l)
}

// CheckName reports whether a name can serve as a Go package and as a C prefix.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z][a-z0-9_]*$`).MatchString(name) || token.IsKeyword(name) {
		return fmt.Errorf("the name %q must be a letter and then letters, digits or _, in lower case, and no Go keyword", name)
	}
	return nil
}

// render executes one file of templates, after checking the name that the data carries.
func render(file string, l literals, name string, data any) ([]byte, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	var source bytes.Buffer
	err := template.Must(template.New(file).Funcs(l.functions()).ParseFS(templates, slices.Concat(l.templates, []string{file})...)).Execute(&source, data)
	return source.Bytes(), err
}

// Package report renders results as self-contained HTML pages: inline SVG, one
// style sheet, no scripts and no external resources.
//
// All text is escaped. A NaN or an infinity counts as a missing value, and so
// does an element that a short slice lacks.
package report

import (
	_ "embed"
	"html/template"
	"io"
)

// A Page is a whole report.
type Page struct {
	Title    string
	Text     string // a sentence or two under the title
	Facts    []Fact
	Sections []Section
}

// A Fact is a headline figure, such as {"Test error", "4.1%", "guessing: 50%"}. The aside is optional.
type Fact struct{ Name, Value, Aside string }

// A Section shows its figures side by side, on as many lines as they need.
type Section struct {
	Heading string
	Text    string
	Figures []Figure
	SharedY bool // gives every LineChart the same vertical range
}

// A Figure is a [LineChart], a [BarChart], a [Table] or a [Confusion].
type Figure interface {
	// panel lays the figure out as a part of s.
	panel(s Section) panel
}

// A panel is a figure as the template sees it: a drawing or a table, with the
// text around it.
type panel struct {
	Title   string
	Drawing *drawing
	Table   *table
	Legend  []key
	Note    string
	Wide    bool
	Card    bool
}

// A key is one entry of a legend.
type key struct {
	Name, Colour string
	Line         bool // shows a line instead of a square
	Dashes       string
}

func emptyPanel(title string) panel { return panel{Title: title, Note: "No data."} }

var (
	//go:embed page.html
	pageHTML string
	//go:embed style.css
	styleCSS string
)

// Write writes the page to w as an HTML document.
func (p Page) Write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(styleCSS) },
		"panel": Figure.panel,
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

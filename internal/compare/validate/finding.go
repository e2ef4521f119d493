package validate

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/crdloom/crdloom/internal/diag"
)

// Identity names an object.
type Identity struct {
	Group     string `json:"group"`
	Version   string `json:"version"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// BuiltBy is the folder of the chart or kustomization that made the object, if any.
	BuiltBy string `json:"builtBy,omitempty"`
}

// label is such as "Queue shop/orders (built by overlays/prod)".
func (i Identity) label() string {
	label := i.Kind + " " + strings.TrimPrefix(i.Namespace+"/"+cmp.Or(i.Name, "(no name)"), "/")
	if i.BuiltBy != "" {
		label += " (built by " + i.BuiltBy + ")"
	}
	return label
}

// Finding is something to say of one value of an object. Line and Column are 0 where they are not known.
type Finding struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	Identity
	// Path is such as spec.ports[0].name, and empty for the whole object.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Pos returns the file, line and column.
func (f Finding) Pos() diag.Position {
	return diag.Position{File: f.File, Line: f.Line, Column: f.Column}
}

// String returns one line that is safe to print.
func (f Finding) String() string { return printable(f.Pos().String() + ": " + f.text()) }

func (f Finding) text() string {
	if f.Path == "" {
		return f.label() + ": " + f.Message
	}
	return f.label() + ": " + f.Path + ": " + f.Message
}

func (f Finding) compare(other Finding) int {
	if byPosition := f.Pos().Compare(other.Pos()); byPosition != 0 {
		return byPosition
	}
	return cmp.Or(cmp.Compare(f.text(), other.text()), cmp.Compare(f.Group, other.Group), cmp.Compare(f.Version, other.Version))
}

// printable spells out line breaks and whatever else a terminal would act on.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

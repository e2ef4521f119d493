package config

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
)

// Override changes the Go name or type of what one path names.
type Override struct {
	Pos diag.Position `yaml:"-"`

	Kind string `yaml:"kind" required:"true" doc:"The kinds that it applies to, as a pattern like those of include."`
	Path string `yaml:"path" doc:"The field, such as spec.ports[].name. Without it, the kind itself."`

	Name      string            `yaml:"name" doc:"The Go name of the field, or of the kind."`
	TypeName  string            `yaml:"typeName" doc:"The Go name of the struct or enum that the field holds."`
	Type      string            `yaml:"type" doc:"A Go type to use instead: string, metav1.MicroTime, example.com/pkg.Type."`
	PlainData bool              `yaml:"plainData" doc:"Copy the type by assignment, instead of calling its DeepCopyInto."`
	Constants map[string]string `yaml:"constants" doc:"The Go names of an enum's constants, by value."`
}

func (o Override) check(diags *diag.List) {
	checkGoNames(o.Pos, diags, append([]string{o.Name, o.TypeName}, slices.Collect(maps.Values(o.Constants))...)...)
	for value, name := range o.Constants {
		if name == "" {
			diags.Errorf(o.Pos, "the constant for %q has no name", value)
		}
	}
	switch {
	case o.Name == "" && o.TypeName == "" && o.Type == "" && len(o.Constants) == 0:
		diags.Errorf(o.Pos, "the override changes nothing; give it a name, typeName, type or constants")
	case o.Type != "" && (o.TypeName != "" || len(o.Constants) > 0):
		diags.Errorf(o.Pos, "type replaces the generated type, so there is none for typeName or constants to name")
	case o.Type != "" && o.Path == "":
		diags.Errorf(o.Pos, "type needs a path; a whole kind cannot be replaced")
	case o.PlainData && o.Type == "":
		diags.Errorf(o.Pos, "plainData says how a type is copied, so it needs a type")
	}
}

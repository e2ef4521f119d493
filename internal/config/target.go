package config

import "github.com/crdloom/crdloom/internal/diag"

// Selection says which kinds to generate. Each list that a target gives
// replaces the file's own.
type Selection struct {
	Inputs  []Text `yaml:"inputs" doc:"Where the CRDs are: files, folders, globs, URLs, archives, git repositories, OCI packages or a cluster."`
	Include []Text `yaml:"include" doc:"Generate only the groups, versions and kinds that match one of these patterns."`
	Exclude []Text `yaml:"exclude" doc:"Leave out the groups, versions and kinds that match one of these patterns."`
}

// Or fills the lists that are not given, an empty list being given, from another Selection.
func (s Selection) Or(fallback Selection) Selection {
	or := func(own, fallback []Text) []Text {
		if own == nil {
			return fallback
		}
		return own
	}
	return Selection{or(s.Inputs, fallback.Inputs), or(s.Include, fallback.Include), or(s.Exclude, fallback.Exclude)}
}

// Target is one run of one command, so exactly one of its fields is set.
type Target struct {
	Pos       diag.Position    `yaml:"-"`
	Types     *TypesTarget     `yaml:"types" doc:"Go API packages, as from gen types."`
	Terraform *TerraformTarget `yaml:"terraform" doc:"A Terraform provider, as from gen terraform."`
	Docs      *DocsTarget      `yaml:"docs" doc:"Reference pages, as from gen docs."`
}

// Destination is what all targets have.
type Destination struct {
	Output    Text `yaml:"output" required:"true" doc:"The folder to write. It belongs to this target alone."`
	Selection `yaml:",inline"`
}

// TypesTarget has the flags of gen types.
type TypesTarget struct {
	Destination `yaml:",inline"`

	Module     string `yaml:"module" doc:"The import path of the output folder, where no go.mod encloses it."`
	Naming     string `yaml:"naming" enum:"path,upjet" doc:"How types are named. The default is path."`
	Crossplane string `yaml:"crossplane" enum:"none,v1,v2" doc:"The Crossplane runtime to build on. The default is none."`
	Conversion *bool  `yaml:"conversion" doc:"Add Hub, ConvertTo and ConvertFrom. The default is true under a Crossplane runtime."`
	Markers    *bool  `yaml:"markers" doc:"Write kubebuilder markers. The default is true."`
	Clients    bool   `yaml:"clients" doc:"Add a clientset, listers, informers and apply configurations."`
	ReuseK8s   bool   `yaml:"reuseK8s" doc:"Use the types of k8s.io/api where a schema has their shape."`
	Validation bool   `yaml:"validation" doc:"Add Validate and Default to each kind."`
	ShareTypes bool   `yaml:"shareTypes" doc:"Declare each distinct shape once, with aliases for its other names."`
}

// TerraformTarget has the flags of gen terraform.
type TerraformTarget struct {
	Destination `yaml:",inline"`

	Module   string `yaml:"module" doc:"The import path of the output folder, where no go.mod encloses it."`
	Provider string `yaml:"provider" doc:"The provider's name, which starts the name of every data source. The default is k8s."`
}

// DocsTarget has the flags of gen docs. It spells names as the other targets do.
type DocsTarget struct {
	Destination `yaml:",inline"`

	Format   string `yaml:"format" enum:"html,markdown" doc:"The format of the pages. The default is html."`
	Examples []Text `yaml:"examples" doc:"Your own manifests, to show in place of made-up ones."`
}

// Destinations returns those of the commands that the target names.
func (t Target) Destinations() []Destination {
	var destinations []Destination
	if t.Types != nil {
		destinations = append(destinations, t.Types.Destination)
	}
	if t.Terraform != nil {
		destinations = append(destinations, t.Terraform.Destination)
	}
	if t.Docs != nil {
		destinations = append(destinations, t.Docs.Destination)
	}
	return destinations
}

func (t Target) check(diags *diag.List) {
	switch destinations := t.Destinations(); {
	case len(destinations) == 0:
		diags.Errorf(t.Pos, "the target needs one of types, terraform and docs, with at least an output below it")
	case len(destinations) > 1:
		diags.Errorf(t.Pos, "a target is only one of types, terraform and docs; start each with its own \"-\"")
	case destinations[0].Output.Value == "":
		diags.Errorf(destinations[0].Output.Pos, "output is empty; for the config's own folder, write \".\"")
	default:
		checkInputs(destinations[0].Inputs, diags)
	}
}

func checkInputs(inputs []Text, diags *diag.List) {
	for _, input := range inputs {
		if input.Value == "" {
			diags.Errorf(input.Pos, "an input is empty; for the config's own folder, write \".\"")
		}
	}
}

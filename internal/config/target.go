package config

import (
	"reflect"

	"github.com/crdloom/crdloom/internal/diag"
)

// Target is one run of one command, so exactly one of its commands is set.
type Target struct {
	Pos        diag.Position        `yaml:"-"`
	Types      *Command[Types]      `yaml:"types" doc:"Go API packages, as from gen types."`
	Terraform  *Command[Terraform]  `yaml:"terraform" doc:"A Terraform provider, as from gen terraform."`
	Docs       *Command[Docs]       `yaml:"docs" doc:"Reference pages, as from gen docs."`
	JSONSchema *Command[JSONSchema] `yaml:"jsonschema" doc:"JSON Schemas for editors and kubeconform, as from gen jsonschema."`
}

// Command is the keys of a target: those that all have, and its own options.
type Command[Options any] struct {
	Destination `yaml:",inline"`
	Options     Options `yaml:",inline"`
}

// Destination is what all targets have.
type Destination struct {
	Output    Text `yaml:"output" required:"true" doc:"The folder to write. It belongs to this target alone."`
	Selection `yaml:",inline"`
}

// commands returns the Command structs that the target has.
func (t Target) commands() []reflect.Value {
	var commands []reflect.Value
	for _, value := range reflect.ValueOf(t).Fields() {
		if value.Kind() == reflect.Pointer && !value.IsNil() {
			commands = append(commands, value.Elem())
		}
	}
	return commands
}

// Destination returns the output and the selection of the target's command.
func (t Target) Destination() Destination {
	destination, _ := reflect.TypeAssert[Destination](t.commands()[0].FieldByName("Destination"))
	return destination
}

// Generator returns the name of the target's command.
func (t Target) Generator() string {
	switch {
	case t.Types != nil:
		return "types"
	case t.Terraform != nil:
		return "terraform"
	case t.JSONSchema != nil:
		return "jsonschema"
	default:
		return "docs"
	}
}

// Dir returns the target's output folder.
func (t Target) Dir() string {
	return t.commands()[0].FieldByName("Options").FieldByName("Dir").String()
}

// Overlay returns the target with each option that flags gives. Both are of one command.
func (t Target) Overlay(flags Target) Target {
	t.Types, t.Terraform, t.Docs = t.Types.overlay(flags.Types), t.Terraform.overlay(flags.Terraform), t.Docs.overlay(flags.Docs)
	if t.Docs != nil {
		t.Docs.Options.Types = flags.Docs.Options.Types
	}
	return t
}

func (c *Command[Options]) overlay(flags *Command[Options]) *Command[Options] {
	if c == nil {
		return nil
	}
	return &Command[Options]{c.Destination, Overlay(c.Options, flags.Options)}
}

// completeTarget checks a target, and gives its options their folder and their paths.
func (c *Config) completeTarget(t Target, diags *diag.List) {
	switch commands := t.commands(); {
	case len(commands) == 0:
		diags.Errorf(t.Pos, "the target needs one of types, terraform, docs and jsonschema, with at least an output below it")
	case len(commands) > 1:
		diags.Errorf(t.Pos, "a target is only one of types, terraform, docs and jsonschema; start each with its own \"-\"")
	case t.Destination().Output.Value == "":
		diags.Errorf(t.Destination().Output.Pos, "output is empty; for the config's own folder, write \".\"")
	default:
		checkInputs(t.Destination().Inputs, diags)
		options := commands[0].FieldByName("Options")
		options.FieldByName("Dir").SetString(c.Path(t.Destination().Output.Value))
		c.resolvePaths(options)
	}
}

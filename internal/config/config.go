// Package config declares each command's options, and reads crdloom.yaml. A file
// goes in; a Config comes out, or errors with their lines. The format is strict,
// and only ever gains keys.
package config

import (
	"errors"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// FileName is where gen run looks for the config.
const FileName = "crdloom.yaml"

// Version is the format of crdloom.yaml that this release reads.
const Version = 1

// Config is crdloom.yaml. Its zero value stands for no file.
type Config struct {
	// Pos is the start of the file.
	Pos diag.Position `yaml:"-"`
	// Dir is the folder that the file's paths are relative to.
	Dir string `yaml:"-"`

	Version     int `yaml:"version" required:"true" doc:"The version of this file's format."`
	Selection   `yaml:",inline"`
	Targets     []Target   `yaml:"targets" doc:"What gen run generates."`
	Sources     []Source   `yaml:"sources" doc:"The modules that gen migrate has learned targets from."`
	Initialisms []Text     `yaml:"initialisms" doc:"Words to write as given in Go names, besides Go's own initialisms."`
	Overrides   []Override `yaml:"overrides" doc:"Go names and types for single fields and kinds."`
	Groups      []Group    `yaml:"groups" doc:"Folders for groups, in place of their names."`
	Crossplane  Crossplane `yaml:"crossplane" doc:"What a Crossplane provider knows and its CRDs do not say."`
	Diff        Diff       `yaml:"diff" doc:"What fails gen diff."`
	Validate    Validate   `yaml:"validate" doc:"What gen validate checks, and how."`
}

// Text is a string that remembers where it stood, for messages.
type Text struct {
	Pos   diag.Position
	Value string
}

// Values returns the strings of some Texts.
func Values(texts []Text) []string {
	var values []string
	for _, text := range texts {
		values = append(values, text.Value)
	}
	return values
}

// Texts gives strings from the caller the form of the config's, with no position.
func Texts(values []string) []Text {
	var texts []Text
	for _, value := range values {
		texts = append(texts, Text{Value: value})
	}
	return texts
}

// Load reads and checks a config file.
func Load(path string, diags *diag.List) *Config {
	content, err := os.ReadFile(path)
	if pathError, failed := errors.AsType[*fs.PathError](err); failed {
		advice := ""
		if errors.Is(err, fs.ErrNotExist) {
			advice = "; gen init writes a first config"
		}
		diags.Errorf(diag.Position{File: path}, "%v%s", pathError.Err, advice)
		return &Config{Dir: filepath.Dir(path)}
	}
	return Parse(path, content, diags)
}

// Parse is Load for content that need not be on disk.
func Parse(path string, content []byte, diags *diag.List) *Config {
	config := &Config{Dir: filepath.Dir(path)}
	root, ok := readDocument(path, content, diags)
	if !ok {
		return config
	}
	switch version := yamltree.Get(root, "version"); {
	case root != nil && root.Kind != yaml.MappingNode:
		diags.Errorf(yamltree.Position(path, root), "the config is %s; it must be a mapping that starts with \"version: %d\"", yamltree.Describe(root), Version)
	case version == nil:
		diags.Errorf(diag.Position{File: path, Line: 1}, "the config has no version; start it with \"version: %d\"", Version)
	case version.Tag != yamltree.Int:
		diags.Errorf(yamltree.Position(path, version), "version is %s; write it as \"version: %d\"", yamltree.Describe(version), Version)
	case yamltree.Value(version) != int64(Version):
		diags.Errorf(yamltree.Position(path, version), "version %s is not known; this crdloom reads version %d", version.Value, Version)
	default:
		// Values that did not decode would only fail their checks a second time.
		faults := new(diag.List)
		Decode(path, root, config, faults)
		if !faults.HasErrors() {
			config.check(faults)
		}
		diags.Add(faults.Sorted()...)
	}
	return config
}

// readDocument returns the file's one document, which is nil for an empty file.
func readDocument(path string, content []byte, diags *diag.List) (root *yaml.Node, ok bool) {
	content, err := yamltree.DecodeText(content)
	if err != nil {
		diags.Errorf(diag.Position{File: path}, "%v", err)
		return nil, false
	}
	faults := new(diag.List)
	documents := slices.DeleteFunc(yamltree.NewSpan(path, content).Parse(faults), yamltree.IsNull)
	if len(documents) > 1 {
		faults.Errorf(yamltree.Position(path, documents[1]), "a second document starts here; the config must be a single one")
	} else if len(documents) == 1 {
		root = documents[0]
	}
	diags.Add(faults.Sorted()...)
	return root, !faults.HasErrors()
}

func (c *Config) check(diags *diag.List) {
	for _, word := range c.Initialisms {
		if !token.IsIdentifier(word.Value) || !token.IsExported(word.Value) {
			diags.Errorf(word.Pos, "the initialism %q must be letters and digits that start with a capital, such as OIDC", word.Value)
		}
	}
	for _, override := range c.Overrides {
		override.check(diags)
	}
	for _, source := range c.Sources {
		source.check(diags)
	}
	checkGroups(c.Groups, diags)
	checkInputs(c.Inputs, diags)
	for _, target := range c.Targets {
		c.completeTarget(target, diags)
	}
}

// Path returns where a path that the file gives is.
func (c *Config) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// Without returns the config less the entries whose kind pattern or group satisfies isDropped.
func (c *Config) Without(isDropped func(pattern string) bool) *Config {
	own := *c
	own.Overrides = slices.DeleteFunc(slices.Clone(c.Overrides), func(o Override) bool { return isDropped(o.Kind) })
	own.Groups = slices.DeleteFunc(slices.Clone(c.Groups), func(group Group) bool { return isDropped(group.Name) })
	own.Crossplane.Resources = slices.DeleteFunc(slices.Clone(c.Crossplane.Resources), func(r CrossplaneResource) bool { return isDropped(r.Kind) })
	own.Crossplane.References = slices.DeleteFunc(slices.Clone(c.Crossplane.References), func(r CrossplaneReference) bool {
		return r.Kind != "" && isDropped(r.Kind)
	})
	return &own
}

// NamesKinds reports whether the config has an entry that Without could remove.
func (c *Config) NamesKinds() bool {
	return len(c.Overrides)+len(c.Groups)+len(c.Crossplane.Resources)+len(c.Crossplane.References) > 0
}

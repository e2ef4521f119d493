// Package config reads crdloom.yaml. A file goes in; a Config comes out, or
// errors with their lines. The format is strict, and only ever gains keys.
package config

import (
	"go/token"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/yamltree"
)

// Version is the format of crdloom.yaml that this release reads.
const Version = 1

// Config is crdloom.yaml. Its zero value stands for no file.
type Config struct {
	// Dir is the folder that the file's paths are relative to.
	Dir string `yaml:"-"`

	Version     int        `yaml:"version" required:"true" doc:"The version of this file's format."`
	Initialisms []Text     `yaml:"initialisms" doc:"Words to write as given in Go names, besides Go's own initialisms."`
	Overrides   []Override `yaml:"overrides" doc:"Go names and types for single fields and kinds."`
	Groups      []Group    `yaml:"groups" doc:"Folders for groups, in place of their names."`
	Crossplane  Crossplane `yaml:"crossplane" doc:"What a Crossplane provider knows and its CRDs do not say."`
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

// Load reads and checks a config file.
func Load(path string, diags *diag.List) *Config {
	config := &Config{Dir: filepath.Dir(path)}
	content, err := os.ReadFile(path)
	if err != nil {
		diags.Errorf(diag.Position{}, "reading the config: %v", err)
		return config
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		diags.Errorf(diag.Position{File: path}, "%v", err)
		return config
	}
	root := yamltree.Normalize(path, &document, diags)
	switch version := yamltree.Get(root, "version"); {
	case version == nil:
		diags.Errorf(diag.Position{File: path, Line: 1}, "the config has no version; start it with \"version: %d\"", Version)
	case yamltree.Value(version) != int64(Version):
		diags.Errorf(yamltree.Position(path, version), "version %s is not known; this crdloom reads version %d", version.Value, Version)
	default:
		Decode(path, root, config, diags)
		config.check(diags)
	}
	return config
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
	checkGroups(c.Groups, diags)
}

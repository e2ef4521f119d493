package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// Migrate are the options of gen migrate. It runs in the module of the current
// folder, or of Options.Config if that is set.
type Migrate struct {
	From []string `flag:"from,PACKAGES" doc:"The authors' packages: an import path pattern, or a folder of Go source. It may be repeated."`
	// Types has the output folder, and any further options for the config's target.
	Types Types
}

// Keys returns the options that are set, as the keys and values of a config in dir.
func (t Types) Keys(dir string) (keys [][2]string) {
	for _, setting := range Settings(&t) {
		if setting.value.IsZero() {
			continue
		}
		value := fmt.Sprint(reflect.Indirect(setting.value))
		if setting.field.Tag.Get("path") == "true" {
			value = Relative(dir, value)
		}
		keys = append(keys, [2]string{setting.field.Tag.Get("yaml"), value})
	}
	return keys
}

// Relative returns a path from the command line as a config in dir would give it.
func Relative(dir, path string) string {
	dir, _ = filepath.Abs(dir)
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(dir, absolute); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Edited reads the config that a file will hold, from content that is not on disk yet.
func Edited(path string, content []byte, diags *diag.List) *Config {
	config := &Config{Dir: filepath.Dir(path)}
	if documents := slices.DeleteFunc(yamltree.NewSpan(path, content).Parse(diags), yamltree.IsNull); len(documents) > 0 {
		Decode(path, documents[0], config, diags)
		config.check(diags)
	}
	return config
}

package config

import (
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
)

// Group gives an API group a folder of its own choosing.
type Group struct {
	Pos    diag.Position `yaml:"-"`
	Name   string        `yaml:"name" required:"true" doc:"The API group."`
	Folder string        `yaml:"folder" required:"true" doc:"Its folder, below the target's."`
}

func checkGroups(groups []Group, diags *diag.List) {
	seen := map[string]bool{}
	for _, group := range groups {
		if seen[group.Name] {
			diags.Errorf(group.Pos, "the group %s is listed twice", group.Name)
		}
		seen[group.Name] = true
		if err := module.CheckImportPath(group.Folder); err != nil {
			diags.Errorf(group.Pos, "the folder of %s must be a relative path that Go can import: %v", group.Name, err)
			continue
		}
		for part := range strings.SplitSeq(group.Folder, "/") {
			if naming.Folder(part) != part || part[0] == '_' || part[0] == '.' {
				diags.Errorf(group.Pos, "the go command gives a folder called %q a meaning of its own; choose another for %s", part, group.Name)
			}
		}
	}
}

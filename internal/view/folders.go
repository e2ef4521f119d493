package view

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// groupFolders returns the folders that the config gives groups.
func groupFolders(file *config.Config, known []schema.Names, diags *diag.List) map[string]string {
	var groups []string
	for _, kind := range known {
		groups = append(groups, kind.Group)
	}
	groups = slices.Compact(groups)

	folders := map[string]string{}
	for _, group := range file.Groups {
		folders[group.Name] = group.Folder
	}
	owners := map[string]string{}
	for _, group := range groups {
		if folders[group] == "" {
			owners[naming.Folder(group)] = group
		}
	}
	for _, group := range file.Groups {
		folder := strings.ToLower(group.Folder)
		if !slices.Contains(groups, group.Name) {
			diags.Errorf(group.Pos, "the inputs have no group %s%s", group.Name, diag.Suggest(group.Name, groups))
		} else if owner := owners[folder]; owner != "" {
			diags.Errorf(group.Pos, "the folder %s is also that of %s; give each group its own", group.Folder, owner)
		}
		owners[folder] = group.Name
	}
	return folders
}

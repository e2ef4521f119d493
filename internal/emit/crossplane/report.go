package crossplane

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/managed"
)

// Report says what the config lacks for a group. A note that names no group is
// the same for each, and so is printed once.
func Report(group *goapi.Group, diags *diag.List) {
	entries := map[string]bool{}
	for _, pkg := range group.Packages {
		for _, kind := range pkg.Kinds {
			if kind.Envelope == nil {
				continue
			}
			if !kind.IsTerraformed() {
				diags.Notef(diag.Position{}, "kinds with no Terraform resource type get no Terraformed methods; "+
					"to have them, set terraformPrefix or terraformType under crossplane.resources in the config")
			} else if kind.Facts.SchemaVersion == nil {
				diags.Notef(diag.Position{}, "GetTerraformSchemaVersion returns 0 for kinds whose version is not known; "+
					"set crossplane.terraformSchema, or schemaVersion under crossplane.resources, in the config")
			}
			for _, link := range kind.Facts.Links {
				if !link.IsConfigured() {
					entries[entryFor(kind, link)] = true
				}
			}
		}
	}
	if len(entries) > 0 {
		diags.Notef(diag.Position{}, "these references in %s fail when used, since a CRD does not say what they copy; add them under "+
			"crossplane.references in the config, with externalName, resourceID or a path in the target for each value:\n%s",
			group.Schema.Name, strings.Join(slices.Sorted(maps.Keys(entries)), "\n"))
	}
}

// entryFor returns a line of the config, which is refused until its gaps are filled.
func entryFor(kind *goapi.Kind, link managed.Link) string {
	entry := fmt.Sprintf("  - {kind: %s.%s, field: %s, ", kind.Schema.Name, kind.Schema.Group, yamlScalar(managed.FieldPath(link.Field)))
	if link.Target.Kind == "" {
		return entry + "targetKind: FILL-IN, targetGroup: " + kind.Schema.Group + ", value: FILL-IN}"
	}
	return entry + "value: FILL-IN} # from " + link.Target.String()
}

// Short words are quoted, since YAML takes on, no and the like for booleans.
var plainScalar = regexp.MustCompile(`^[A-Za-z][\w.]{5,}$`)

func yamlScalar(text string) string {
	if plainScalar.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

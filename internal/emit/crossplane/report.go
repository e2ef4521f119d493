package crossplane

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const migrateAdvice = "run gen migrate --from with the provider's apis folder"

// Report says which facts the packages lack, and which hooks their user has to set.
func Report(packages []*goapi.Package, diags *diag.List) {
	reportExtractors(packages, diags)
	entries, isMigrated := map[string]bool{}, true
	for _, pkg := range packages {
		for _, kind := range pkg.Kinds {
			if kind.Envelope != nil {
				reportTerraformed(kind, diags)
			}
			for _, link := range linksOf(kind) {
				if !link.IsConfigured() {
					entries[entryFor(kind, link)] = true
					isMigrated = isMigrated && kind.Facts.IsRecorded
				}
			}
		}
	}
	if len(entries) == 0 {
		return
	}
	count := strconv.Itoa(len(entries)) + " references are"
	if len(entries) == 1 {
		count = "1 reference is"
	}
	cause := "a CRD does not say what a reference copies; " + migrateAdvice + ", or"
	if isMigrated {
		cause = "the provider's source had no code for that when gen migrate read it;"
	}
	diags.Notef(diag.Position{}, "%s unresolved and will fail if used, since %s see the list with -v", count, cause)
	diags.Detailf(diag.Position{}, "to configure references by hand, add these under crossplane.references in the config, "+
		"with externalName, resourceID or a path in the target for each value:\n%s", strings.Join(slices.Sorted(maps.Keys(entries)), "\n"))
}

// reportTerraformed names no kind, so that each of its notes is printed once.
func reportTerraformed(kind *goapi.Kind, diags *diag.List) {
	switch {
	case kind.Facts.IsRecorded:
	case !kind.IsTerraformed():
		diags.Notef(diag.Position{}, "kinds with no Terraform resource type get no Terraformed methods; "+
			"to have them, %s, or set terraformType under crossplane.resources in the config", migrateAdvice)
	case kind.Facts.SchemaVersion == nil:
		diags.Notef(diag.Position{}, "GetTerraformSchemaVersion returns 0 for kinds whose version is not known; "+
			"set crossplane.terraformSchema, or schemaVersion under crossplane.resources, in the config")
	}
}

func reportExtractors(packages []*goapi.Package, diags *diag.List) {
	for name, references := range referencesByHook(packages) {
		diags.Notef(diag.Position{}, "resolving %s takes code of the provider's own, and fails until your program sets the hook %s.%s",
			summaryOf(references), extractorsFolder, name)
		if len(references) > 1 {
			diags.Detailf(diag.Position{}, "%s.%s serves:\n  %s", extractorsFolder, name, strings.Join(references, "\n  "))
		}
	}
}

// entryFor returns a line of the config, which is refused until its gaps are filled.
func entryFor(kind *goapi.Kind, link crossplane.Link) string {
	entry := fmt.Sprintf("  - {kind: %s.%s, field: %s, ", kind.Schema.Name, kind.Schema.Group, yamlScalar(crossplane.FieldPath(link.Field)))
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

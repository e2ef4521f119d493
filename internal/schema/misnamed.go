package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Misnamed explains an object whose version or kind looks like a slip, and says which of
// the keys apiVersion and kind is at fault. It returns nothing for a kind that the
// inputs define, and for one that is foreign to them, such as a Secret.
func (a *API) Misnamed(apiVersion, name string) (key, message string) {
	group, version, _ := strings.Cut(apiVersion, "/")
	if conventionalVersion.MatchString(apiVersion) {
		group, version = "", apiVersion
	}
	var kinds, versions []string
	for _, known := range a.Known {
		if known.Group != group {
			continue
		}
		kinds = append(kinds, known.Name)
		if known.Name == name {
			versions = append(versions, known.Version)
		}
	}
	switch suggestion := diag.Suggest(name, kinds); {
	case len(versions) > 0 && !slices.Contains(versions, version):
		return "apiVersion", fmt.Sprintf("%s has no version %q, only %s", name, version, strings.Join(versions, ", "))
	case len(versions) == 0 && suggestion != "":
		return "kind", fmt.Sprintf("the CRDs have no kind %q in %s%s", name, cmp.Or(group, apiVersion), suggestion)
	default:
		return "", ""
	}
}

// SuggestAPIVersion returns diag.Suggest's advice among the API versions in which the inputs have a kind of this name.
func (a *API) SuggestAPIVersion(apiVersion, name string) string {
	var apiVersions []string
	for _, known := range a.Known {
		if known.Name == name {
			apiVersions = append(apiVersions, known.APIVersion())
		}
	}
	return diag.Suggest(apiVersion, apiVersions)
}

// Defines reports whether the inputs have a kind, selected or not.
func (a *API) Defines(apiVersion, name string) bool {
	return slices.ContainsFunc(a.Known, func(known Names) bool { return known.Name == name && known.APIVersion() == apiVersion })
}

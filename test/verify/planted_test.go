package verify

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const octopusGroup = "3d-print.example.com"

// fault replaces the first occurrence of some text in a file of a group's folder.
type fault struct{ file, old, replacement, report string }

func faultsInTypes() []fault {
	const file = "v2/octopus_types.go"
	return []fault{
		{file, "Maximum=8", "Maximum=9", "spec.arms: maximum was 8, and became 9"},
		{file, "+default=8", "+default=6", "spec.arms: default was 8, and became 6"},
		{file, "+required\n\t// +default=8", "+optional\n\t// +default=8", "spec: required arms is lost"},
		{file, "+optional", "+required", "required status appeared"},
		{file, "+listType=set", "+listType=set\n// +nullable", "spec.tags: nullable appeared as true"},
		{file, "scope=Cluster", "scope=Namespaced", `scope was "Cluster", and became "Namespaced"`},
		{file, "One room.", "One broom.", `spec.rooms[]: description was "One room.", and became "One broom."`},
		{file, `json:"born,`, `json:"died,`, "spec.born: the schema is lost"},
		{file, "Selector *string", "Selector *bool", `status.selector: type was "string", and became "boolean"`},
		{file, "MinItems=1", "MinItems=few", "controller-tools refuses the package"},
		{file, "type Octopus struct {", "type Octopus struct {{", "controller-tools refuses the package"},
		{file, "type Octopus struct {", "type Squid struct {", "controller-tools makes no CRD of Octopus"},
	}
}

// withoutEachMarker returns a fault for every marker that says more than a struct tag does.
func withoutEachMarker(t *testing.T, api folder) (faults []fault) {
	redundant := []string{"optional", "required", "kubebuilder:object:root=true", "kubebuilder:object:generate=true", "versionName=v2"}
	files := testenv.ReadTree(t, path.Join(api.dir, octopusGroup))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for line := range strings.Lines(files[name]) {
			marker, isMarker := strings.CutPrefix(strings.TrimSpace(line), "// +")
			switch {
			case strings.HasPrefix(marker, "groupName="):
				faults = append(faults, fault{file: name, old: "+groupName="})
			case isMarker && !slices.Contains(redundant, marker):
				faults = append(faults, fault{file: name, old: line})
			}
		}
	}
	return faults
}

// Each fault gets a copy of the CRD in a group of its own, so that one run finds all.
func TestPlantedFaultsAreFound(t *testing.T) {
	for _, makeCRDs := range []string{"--make-crds=false", "--make-crds"} {
		t.Run(makeCRDs, func(t *testing.T) {
			flags := []string{"--naming", "path", "--keep-unknown=false", makeCRDs}
			faults := append(faultsInTypes(), withoutEachMarker(t, generate(t, append(flags, "testdata/everything.yaml")...))...)
			group := func(i int) string { return fmt.Sprintf("g%d.example.com", i) }
			inputs, everything := t.TempDir(), testenv.ReadFile(t, "testdata/everything.yaml")
			copies := map[string]string{"sound.yaml": everything}
			for i := range faults {
				copies[group(i)+".yaml"] = strings.ReplaceAll(everything, octopusGroup, group(i))
			}
			testenv.WriteTree(t, inputs, copies)
			api := generate(t, append(flags, inputs)...)
			for i, f := range faults {
				api.edit(t, path.Join(group(i), f.file), f.old, f.replacement)
			}

			result := api.verify(t)
			expect(t, result, 1, fmt.Sprintf(" checked, %[1]d differ\nCRD versions: %[2]d checked, %[1]d differ", len(faults), 2*len(copies)))
			differences := differencesByPackage(result.Stdout)
			for i, f := range faults {
				if got := differences[path.Join(group(i), path.Dir(f.file))]; got == "" || !strings.Contains(got, f.report) {
					t.Errorf("with %q in place of %q, want a difference %q, got:\n%s", f.replacement, f.old, f.report, got)
				}
			}
			if strings.Contains(result.Stdout, octopusGroup) {
				t.Errorf("a sound package beside the faulty ones has findings:\n%s", result.Stdout)
			}
		})
	}
}

// differencesByPackage returns the lines of a report's differences, by group and version.
func differencesByPackage(report string) map[string]string {
	_, section, _ := strings.Cut(report, "Differences:\n")
	found := map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^  (\S+)/Octopus\n((?:    .*\n)+)`).FindAllStringSubmatch(section, -1) {
		found[match[1]] = match[2]
	}
	return found
}

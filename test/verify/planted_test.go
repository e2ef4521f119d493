package verify

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/compare/verify"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/emit"
)

// fault replaces the first occurrence of some text in a package.
type fault struct{ old, replacement, report string }

func (f fault) plant(t *testing.T, pkg verify.Package, dir string) verify.Package {
	t.Helper()
	planted := verify.Package{Package: new(*pkg.Package)}
	planted.Dir, planted.ImportPath = dir, path.Join(verify.ImportPath, dir)
	found := false
	for _, file := range pkg.Files {
		content := string(file.Content)
		if !found && strings.Contains(content, f.old) {
			found, content = true, strings.Replace(content, f.old, f.replacement, 1)
		}
		planted.Files = append(planted.Files, emit.File{Path: path.Join(dir, path.Base(file.Path)), Content: []byte(content)})
	}
	if !found {
		t.Fatalf("the output has no %q", f.old)
	}
	return planted
}

// withoutEachMarker returns a fault for every marker that says more than a struct tag does.
func withoutEachMarker(pkg verify.Package) (faults []fault) {
	redundant := []string{"optional", "required", "kubebuilder:object:root=true", "kubebuilder:object:generate=true", "versionName=v2"}
	for _, file := range pkg.Files {
		for line := range strings.Lines(string(file.Content)) {
			if marker, isMarker := strings.CutPrefix(strings.TrimSpace(line), "// +"); isMarker && !slices.Contains(redundant, marker) {
				faults = append(faults, fault{old: line})
			}
		}
	}
	return faults
}

func TestPlantedFaultsAreFound(t *testing.T) {
	var packages []verify.Package
	var faults []fault
	originals := generate(t, config.Types{}, "testdata/everything.yaml")
	plant := func(pkg verify.Package, more ...fault) {
		for _, f := range more {
			packages, faults = append(packages, f.plant(t, pkg, fmt.Sprintf("p%d/v", len(packages)))), append(faults, f)
		}
	}
	plant(originals[1],
		fault{"Maximum=8", "Maximum=9", "spec.arms: maximum was 8, and became 9"},
		fault{"+default=8", "+default=6", "spec.arms: default was 8, and became 6"},
		fault{"+required\n\t// +default=8", "+optional\n\t// +default=8", "spec: required arms is lost"},
		fault{"+optional", "+required", "required status appeared"},
		fault{"+listType=set", "+listType=set\n// +nullable", "spec.tags: nullable appeared as true"},
		fault{"scope=Cluster", "scope=Namespaced", `scope was "Cluster", and became "Namespaced"`},
		fault{"One room.", "One broom.", `spec.rooms[]: description was "One room.", and became "One broom."`},
		fault{`json:"born,`, `json:"died,`, "spec.born: the schema is lost"},
		fault{"Selector *string", "Selector *bool", `status.selector: type was "string", and became "boolean"`},
		fault{"MinItems=1", "MinItems=few", "controller-tools refuses the package"},
		fault{"type Octopus struct {", "type Octopus struct {{", "controller-tools refuses the package"},
	)
	for _, pkg := range originals {
		plant(pkg, withoutEachMarker(pkg)...)
	}

	report := run(t, append(packages, originals...))
	for i, f := range faults {
		one := &verify.Report{Kinds: report.Kinds[i : i+1]}
		if text := string(one.Text()); !one.Differs() || !strings.Contains(text, f.report) {
			t.Errorf("with %q in place of %q, want a difference %q, got:\n%s", f.replacement, f.old, f.report, text)
		}
	}
	for _, sound := range report.Kinds[len(faults):] {
		if len(sound.Differences)+len(sound.Inexpressible) > 0 {
			t.Errorf("a sound package beside the faulty ones has findings: %+v %+v", sound.Differences, sound.Inexpressible)
		}
	}
}

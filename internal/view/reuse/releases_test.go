package reuse

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/view/skew"
)

// It downloads k8s.io/api once for each release.
func TestCorpusOfReleasesAgreesWithTheTable(t *testing.T) {
	if os.Getenv("CRDLOOM_CORPUS") == "" {
		t.Skip("make corpus runs this test")
	}
	want := map[string]skew.Release{}
	for release := skew.Oldest; release < skew.Newest; release++ {
		download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", "k8s.io/api@"+release.Modules())
		download.Dir = t.TempDir()
		var module struct{ Dir string }
		if output, err := download.Output(); err != nil || json.Unmarshal(output, &module) != nil {
			t.Fatalf("downloading %s: %v\n%s", release.Modules(), err, output)
		}
		fields := map[string]map[string]string{}
		for _, s := range known().all {
			folder, isAPI := strings.CutPrefix(s.goType.ImportPath, "k8s.io/api/")
			// An alpha type is only reached through a field of a stable one.
			if !isAPI || strings.Contains(folder, "alpha") {
				continue
			}
			if fields[folder] == nil {
				fields[folder] = fieldComments(t, filepath.Join(module.Dir, folder, "types.go"))
			}
			for _, m := range s.members {
				if _, found := fields[folder][m.name]; !found && !strings.HasPrefix(m.name, "TypeMeta.") {
					want[m.name] = release + 1
				}
			}
		}
	}
	if !maps.Equal(want, addedIn) {
		var rows string
		for _, name := range slices.Sorted(maps.Keys(want)) {
			rows += fmt.Sprintf("%q: %d,\n", name, int(want[name]))
		}
		t.Errorf("addedIn should be\n%s", rows)
	}
}

package pipeline

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/pathnames"
)

// recorded returns the options that a folder's list has. Naming is empty if it has none.
func recorded(dir string, diags *diag.List) config.Types {
	if dir == "" {
		return config.Types{}
	}
	made, err := config.Recall(dir, output.ReadSettings(dir))
	if err != nil {
		diags.Errorf(diag.Position{File: filepath.Join(dir, output.ListName)}, "%v; restore this file, or use a newer crdloom", err)
	}
	return made
}

// inferred returns the options of a folder whose list has none: a new one, one whose
// list is lost, or one from a release that did not record them.
func (p *Project) inferred(given config.Types, hasGo, hasNames bool) config.Types {
	made := config.Types{Dir: given.Dir, Naming: goapi.ShortNaming}
	// A file that cannot be read is reported when its names are needed.
	content, _ := p.Edits.Read(namesPath(given))
	if content == nil {
		content, _ = p.Edits.Read(namesPath(made))
	}
	if content != nil && (hasNames || !hasGo && !p.isSharedByTargets(given.Names)) {
		settings := namesfile.Parse("", content, new(diag.List)).Settings
		made.Naming, made.Crossplane = cmp.Or(settings.Naming, made.Naming), settings.Crossplane
		made.ReuseK8s, made.ShareTypes = settings.ReuseK8s, settings.ShareTypes
	}
	if !hasGo {
		return made
	}
	// What no file records, the Go itself tells.
	files := output.FilesOf(given.Dir)
	has := func(suffix, text string) bool { return anyFileHas(files, suffix, text) }
	for _, runtime := range []*crossplane.Runtime{crossplane.V1, crossplane.EarlyV2, crossplane.V2} {
		if has("_crossplane.go", `"`+runtime.TypesPath+`"`) {
			made.Crossplane = runtime.Name
		}
	}
	const k8sAPI = "k8s.io/api/"
	if hasNames {
		// The names file may be shared, and have the setting of another folder.
		made.ReuseK8s = made.ReuseK8s && has("_types.go", `"`+k8sAPI)
		return made
	}
	isOverridden := slices.ContainsFunc(p.Config.Overrides, func(o config.Override) bool { return strings.Contains(o.Type, k8sAPI) })
	made.ReuseK8s = !isOverridden && has("_types.go", `"`+k8sAPI)
	made.Naming, made.ShareTypes = goapi.PathNaming, has("_types.go", "\n// "+pathnames.SharedNotice)
	if has("_types.go", `" tf:"`) {
		made.Naming = goapi.UpjetNaming
	}
	return made
}

// isSharedByTargets reports whether a names file may have the settings of another target than the one that asks.
func (p *Project) isSharedByTargets(names string) bool {
	count := 0
	for _, t := range p.Config.Targets {
		if t.Types != nil && names != "" && output.RealPath(namesPath(t.Types.Options)) == output.RealPath(names) {
			count++
		}
	}
	return count > 1
}

// anyFileHas searches the generated files whose names end in suffix.
func anyFileHas(files []string, suffix, text string) bool {
	return slices.ContainsFunc(files, func(name string) bool {
		if !strings.HasSuffix(name, suffix) {
			return false
		}
		content, _ := os.ReadFile(name)
		return printer.IsGenerated(content) && bytes.Contains(content, []byte(text))
	})
}

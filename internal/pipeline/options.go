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
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/pathnames"
)

// placeholderModule stands in where Go is only shown or compared, never written.
const placeholderModule = "example.com/api"

// GoOptions are the options of gen types, with all that was left out filled in.
type GoOptions struct {
	config.Types
	// EarlierNames is where the output folder has kept its names so far.
	EarlierNames string
	// NeedsNames says that the folder's Go was named with a names file, and would be renamed without it.
	NeedsNames bool
	// PredatesNames says that the folder's Go was written without a names file, so the next run names it afresh.
	PredatesNames bool
}

// GoOptions completes the options of a types target. What they leave out is as their
// folder was made, or else as their names file says, or else the default.
func (p *Project) GoOptions(at diag.Position, given config.Types) GoOptions {
	p.KeepsDocuments = p.KeepsDocuments || given.EmbedCRDs
	return p.completeOptions(at, given, "")
}

// describedOptions is GoOptions for Go that a command does not write.
func (p *Project) describedOptions(t target) GoOptions {
	given := t.Types.Options
	// The config's own file may be missing because gen run is still to come.
	isConfigs := slices.ContainsFunc(p.Config.Targets, func(own config.Target) bool { return own.Types != nil && own.Types.Options.Names == given.Names })
	if content, err := p.Edits.Read(given.Names); given.Names != "" && !isConfigs && content == nil && err == nil {
		p.diags.Errorf(diag.Position{File: given.Names}, "there is no such names file; only gen types creates one")
	}
	return p.completeOptions(diag.Position{}, given, placeholderModule)
}

// withoutMarkers is for commands that show none. Markers change no identifier,
// unless they keep two types from being shared.
func (o GoOptions) withoutMarkers() GoOptions {
	o.Markers = new(o.WritesMarkers() && o.ShareTypes)
	return o
}

// completeOptions takes fallbackModule for the import path, if nothing gives one.
func (p *Project) completeOptions(at diag.Position, given config.Types, fallbackModule string) GoOptions {
	made := recorded(given.Dir, p.diags)
	root, _ := os.ReadFile(filepath.Join(given.Dir, types.RootFile))
	hasGo := given.Dir != "" && (printer.IsGenerated(root) || output.ReadSettings(given.Dir) != nil)
	hasNames := made.Naming != "" || hasGo && bytes.Contains(root, []byte(types.NamesNotice))
	if made.Naming == "" {
		made = p.inferred(given, hasGo, hasNames)
	}
	options := GoOptions{Types: config.WithDefaults(config.Overlay(made, given), p.diags), EarlierNames: namesPath(made)}
	options.NeedsNames = hasNames && options.Naming == made.Naming
	options.PredatesNames = hasGo && !hasNames
	options.Module = gomod.ImportPath(at, options.Dir, options.Module, fallbackModule, p.diags)
	options.Kubernetes = gomod.KubernetesRelease(at, options.Types, p.diags)
	return options
}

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
	var settings namesfile.Settings
	// A file that cannot be read is reported when its names are needed.
	if content, _ := p.Edits.Read(namesPath(given)); content != nil && (hasGo || !p.isSharedByTargets(given.Names)) {
		settings = namesfile.Parse("", content, new(diag.List)).Settings
	}
	if !hasGo || hasNames && len(output.Listed(given.Dir)) == 0 {
		return config.Types{
			Dir: given.Dir, Naming: cmp.Or(settings.Naming, goapi.ShortNaming),
			ReuseK8s: settings.ReuseK8s, ShareTypes: settings.ShareTypes, Crossplane: settings.Crossplane,
		}
	}
	// Only the Go itself tells how it was made.
	has := func(suffix, text string) bool { return anyFileHas(given.Dir, suffix, text) }
	made := config.Types{Dir: given.Dir, Naming: goapi.ShortNaming}
	for _, runtime := range []*crossplane.Runtime{crossplane.V1, crossplane.V2} {
		if has("_crossplane.go", `"`+runtime.TypesPath+`"`) {
			made.Crossplane = runtime.Name
		}
	}
	const k8sAPI = "k8s.io/api/"
	if hasNames {
		made.ReuseK8s = settings.ReuseK8s && has("_types.go", `"`+k8sAPI)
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

// anyFileHas searches the generated files of a folder whose names end in suffix.
func anyFileHas(dir, suffix, text string) bool {
	return slices.ContainsFunc(output.Listed(dir), func(name string) bool {
		if !strings.HasSuffix(name, suffix) {
			return false
		}
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return bytes.Contains(content, []byte(text))
	})
}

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
	names := namesfile.New()
	if content != nil {
		names = namesfile.Parse("", content, new(diag.List))
	}
	isShared := len(p.targetsWith(given.Names)) > 1
	if settings := names.Settings; hasNames || !hasGo && !isShared {
		made.Naming, made.Crossplane = cmp.Or(settings.Naming, made.Naming), settings.Crossplane
		made.ReuseK8s, made.ShareTypes = settings.ReuseK8s, settings.ShareTypes
	}
	if !hasGo {
		// Short names that were chosen without Kubernetes' types stay so, though their folder is gone.
		wasChosenWithout := len(names.Groups[goapi.ShortNaming]) > 0 && !names.Settings.ReuseK8s &&
			cmp.Or(names.Settings.Naming, goapi.ShortNaming) == goapi.ShortNaming && !p.isSharedWithoutReuse(given.Names)
		made.ReuseK8s = made.ReuseK8s || !wasChosenWithout && reusesByDefault(config.Overlay(made, given))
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
		// A shared names file may have the setting of another folder, so the Go must confirm it. An import of k8s.io/api does.
		// So do short names with the codec: those get the default, even if all that they reuse is a metav1.Duration.
		mayHaveDefault := made.Naming == goapi.ShortNaming && has("_types.go", goapi.CodecFolder+`"`) && !p.isSharedWithoutReuse(given.Names)
		made.ReuseK8s = made.ReuseK8s && (mayHaveDefault || has("_types.go", `"`+k8sAPI))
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

// reusesByDefault reports whether a new folder gets Kubernetes' types. Those add and drop
// empty values, which is a loss unless the kinds write back what they read.
func reusesByDefault(options config.Types) bool {
	options = config.WithDefaults(options, new(diag.List))
	return options.Naming == goapi.ShortNaming && options.KeepUnknown
}

// targetsWith returns the options of the config's targets that have a names file. If there are
// several, the file has the settings of the one that ran last.
func (p *Project) targetsWith(names string) (all []config.Types) {
	for _, t := range p.Config.Targets {
		if t.Types != nil && names != "" && output.RealPath(namesPath(t.Types.Options)) == output.RealPath(names) {
			all = append(all, t.Types.Options)
		}
	}
	return all
}

// isSharedWithoutReuse reports whether several targets have a names file, and one of
// them takes Kubernetes' types out of its short names on each run.
func (p *Project) isSharedWithoutReuse(names string) bool {
	targets := p.targetsWith(names)
	return len(targets) > 1 && slices.ContainsFunc(targets, func(given config.Types) bool {
		options := config.Overlay(config.Types{Naming: goapi.ShortNaming, ReuseK8s: reusesByDefault(given)}, given)
		return options.Naming == goapi.ShortNaming && !options.ReuseK8s
	})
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

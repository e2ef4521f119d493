package pipeline

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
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
	// KeepsReuse says that --reuse-k8s is as it was when the folder was made. It is false if
	// another target shares the names file, and takes Kubernetes' types out of it on each run.
	KeepsReuse bool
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
	options.KeepsReuse = hasGo && options.ReuseK8s == made.ReuseK8s && !p.isSharedWithoutReuse(given.Names)
	options.Module = gomod.ImportPath(at, options.Dir, options.Module, fallbackModule, p.diags)
	options.Kubernetes = gomod.KubernetesRelease(at, options.Types, p.diags)
	options.Types = gomod.WithRuntimeVersion(options.Types)
	return options
}

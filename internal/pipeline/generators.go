package pipeline

import (
	"context"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/conversion"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/emit/validation"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// generators lists the commands that write a folder.
var generators = []generator{
	newGenerator("types", func(t config.Target) *config.Command[config.Types] { return t.Types }, planTypes),
	newGenerator("terraform", func(t config.Target) *config.Command[config.Terraform] { return t.Terraform }, planTerraform),
	newGenerator("docs", func(t config.Target) *config.Command[config.Docs] { return t.Docs }, planDocs),
}

// goEmitters lists what gen types can write, each with the options that ask for it.
var goEmitters = []goEmitter{
	{wanted: always, ofTypes: typeFiles, ofAll: rootFile},
	{
		wanted: func(o config.Types) bool { return !o.MakeCRDs },
		ofAll:  func(context.Context, *goRun, []*goapi.Group) []emit.File { return types.TypeMetaPackage() },
	},
	{wanted: func(o config.Types) bool { return o.Getters }, ofTypes: getterFiles},
	{wanted: config.Types.HasRuntime, ofPackage: crossplaneFiles, ofAll: reportCrossplane},
	{
		wanted:    func(o config.Types) bool { return o.Validation },
		ofPackage: func(r *goRun, pkg *goapi.Package) []emit.File { return validation.Package(pkg, r.Diags) },
		ofAll:     func(context.Context, *goRun, []*goapi.Group) []emit.File { return validation.Runtime() },
	},
	{
		wanted:  config.Types.Converts,
		ofGroup: func(r *goRun, group *goapi.Group) []emit.File { return conversion.Files(group, r.Diags) },
	},
	{wanted: func(o config.Types) bool { return o.Clients }, ofTypes: applyConfigurationFiles, ofAll: clientsetFiles},
	{wanted: needsCodecPackage, ofAll: codecPackage},
	{wanted: func(o config.Types) bool { return o.EmbedCRDs }, ofAll: embeddedCRDs},
}

func always(config.Types) bool { return true }

// goEmitter makes files for each package, for each group, or once for all
// groups. Any of its ways to make them may be nil.
type goEmitter struct {
	wanted    func(config.Types) bool
	ofPackage func(*goRun, *goapi.Package) []emit.File
	// ofTypes is ofPackage, and is also called for the packages that have no kinds.
	ofTypes func(*goRun, *goapi.Package) []emit.File
	ofGroup func(*goRun, *goapi.Group) []emit.File
	ofAll   func(context.Context, *goRun, []*goapi.Group) []emit.File
}

// generator plans the targets of one command, and returns nil for any other's.
type generator func(*session, target) *plan

func newGenerator[Options any](name string, commandOf func(config.Target) *config.Command[Options], planOf func(*session, target, Options) *plan) generator {
	return func(s *session, t target) *plan {
		command := commandOf(t.Target)
		if command == nil {
			return nil
		}
		p := planOf(s, t, withDefaults(s, command.Options))
		p.target, p.generator = t, name
		return p
	}
}

package pipeline

import (
	"context"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
)

func skewOptions(options config.Types) skew.Options {
	return skew.Options{
		ImportPath:  options.Module,
		KeepUnknown: options.KeepUnknown,
		// The kinds of that runtime encode themselves on any release.
		WithoutOmitZero: releaseOf(options).Before(skew.FirstWithOmitZero) && options.Crossplane != "v1",
	}
}

func needsCodecPackage(options config.Types) bool { return skewOptions(options).NeedsCodec() }

func codecPackage(context.Context, *goRun, []*goapi.Group) []emit.File { return types.CodecPackage() }

// warnOfUnkeptKeys names the structs that --keep-unknown cannot help, in one message.
func (j *Job) warnOfUnkeptKeys(packages []*goapi.Package) {
	var names []string
	for _, pkg := range packages {
		for decl := range pkg.Decls() {
			if decl.HasNoCodec && decl.Form == goapi.Struct && len(decl.Uses) > 0 {
				names = append(names, pkg.Name+"."+decl.Name)
			}
		}
	}
	if len(names) > 0 {
		j.Diags.Warnf(diag.Position{}, "--keep-unknown keeps no keys in a field of these types, since their JSON methods would hide those of a struct that embeds them: %s",
			strings.Join(names, ", "))
	}
}

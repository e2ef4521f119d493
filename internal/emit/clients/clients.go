// Package clients emits what --clients and --apply-configurations add. The Go view of every group
// goes in; a clientset with its fake, listers, informers and apply configurations come out.
//
// The first three are k8s.io/code-generator's. It makes identifiers and file
// names from kinds and folders without checking them, so it is run over stubs
// that have placeholders for names, and the real ones are put in afterwards.
// Apply configurations are written here, since its own lose empty lists, nulls,
// unknown fields and the keys that fit no struct tag.
package clients

import (
	"context"
	"path"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
	"github.com/crdloom/crdloom/templates"
)

// Folder holds all of this package's output, below the target's folder.
const Folder = "client"

// ApplyFolder holds the apply configurations, which need nothing else in Folder.
const ApplyFolder = Folder + "/applyconfiguration"

// Options say where clients go.
type Options struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// Folders has the folder of every group in the inputs, selected or not, so
	// that a filter renames nothing.
	Folders map[string]string
	// Release is that of the user's client-go.
	Release skew.Release
}

// Files runs the generators in an empty module, and returns the clientset, the listers and the informers.
// They depend on the kinds' names and subresources, and on no schema.
func Files(ctx context.Context, module *toolchain.Module, groups []*goapi.Group, options Options) ([]emit.File, error) {
	names := newNames(groups, options)
	generated, err := generate(ctx, module, names)
	if err != nil {
		return nil, err
	}
	if err := forRelease(generated, options.Release); err != nil {
		return nil, err
	}
	files, err := rewrite(generated, names)
	if err != nil {
		return nil, err
	}
	forPointerLists(files, goapi.Packages(groups))
	return files, nil
}

func generate(ctx context.Context, module *toolchain.Module, names *names) ([]emit.File, error) {
	driver, err := module.Driver(ctx, "clients", emit.File{Path: "main.go", Content: templates.ClientsDriver})
	if err != nil {
		return nil, err
	}
	stubs, plurals := names.stubs()
	if err := module.Write(stubFolder, stubs...); err != nil {
		return nil, err
	}
	if _, err := module.Run(ctx, plurals, driver, toolchain.ModulePath); err != nil {
		return nil, err
	}
	return module.Read(Folder)
}

func file(folder, name string, content []byte) emit.File {
	return emit.File{Path: path.Join(folder, name), Content: content}
}

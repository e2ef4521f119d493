package toolchain

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/templates"
)

// Require puts the module on these versions, and downloads what the imports need. If any differs from the pinned
// version, all pins are dropped, since they would force it up. A Driver needs the pins, so build that first.
func (m *Module) Require(ctx context.Context, versions []module.Version, imports []string) error {
	pinned, err := modfile.Parse("go.mod", templates.ToolchainGoMod, nil)
	if err != nil {
		return err
	}
	isUnpinned := func(version module.Version) bool {
		return !slices.ContainsFunc(pinned.Require, func(pin *modfile.Require) bool { return pin.Mod == version })
	}
	goMod := templates.ToolchainGoMod
	if slices.ContainsFunc(versions, isUnpinned) {
		goMod = fmt.Appendf(nil, "module %s\ngo %s\n", ModulePath, pinned.Go.Version)
		for _, version := range versions {
			goMod = fmt.Appendf(goMod, "require %s %s\n", version.Path, version.Version)
		}
	}
	// The go command completes go.mod only for what the module's own packages import.
	source := []byte("package required\n")
	for _, importPath := range imports {
		source = fmt.Appendf(source, "import _ %q\n", importPath)
	}
	if err := m.Write("", memfile.File{Path: "go.mod", Content: goMod}, memfile.File{Path: "required/imports.go", Content: source}); err != nil {
		return err
	}
	if _, err := m.Run(ctx, nil, m.goCommand, "list", "-mod=mod", "-deps", "./required"); err != nil {
		return explain(err)
	}
	return nil
}

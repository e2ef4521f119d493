package gosource

import (
	"context"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/toolchain"
)

// Download returns the folder of a whole module, with its CRDs. The folder vendor has only its Go files.
func (m *Module) Download(ctx context.Context, info *ModuleInfo) (string, error) {
	if info.Dir != "" {
		return info.Dir, nil
	}
	wanted := info.effective()
	if wanted.Version == "" {
		return folderFrom(m.Root, wanted.Path), nil
	}
	got, err := download(ctx, wanted.Path, wanted.Version)
	return got.Dir, err
}

// Fetch returns a release of a module that the user's go.mod need not require. query is what the
// go command takes after the @. With another major version, the result has another path.
func Fetch(ctx context.Context, modulePath, query string) (*ModuleInfo, error) {
	prefix, suffix, _ := module.SplitPathVersion(modulePath)
	major := semver.Major(query)
	if major == "" || strings.HasPrefix(suffix, ".") {
		return download(ctx, modulePath, query)
	}
	if major != "v0" && major != "v1" {
		// A module without a go.mod has no suffix, whatever its version.
		if got, err := download(ctx, prefix+"/"+major, query); err == nil || suffix != "" {
			return got, err
		}
	}
	return download(ctx, prefix, query)
}

func download(ctx context.Context, modulePath, query string) (*ModuleInfo, error) {
	got, err := toolchain.AskAboutModule(ctx, modulePath+"@"+query, nil, "mod", "download")
	// The go command unpacks a release that asks for a newer Go, and then refuses to name its folder. Its source can still be read.
	if err != nil && got.Sum != "" {
		if listed, _ := toolchain.AskAboutModule(ctx, modulePath+"@"+got.Version, nil, "list", "-m", "-mod=mod"); listed.Dir != "" {
			got, err = listed, nil
		}
	}
	return &ModuleInfo{Path: modulePath, Version: got.Version, Dir: got.Dir}, err
}

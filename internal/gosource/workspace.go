package gosource

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output"
)

// Workspace is where the go command takes a module's dependencies from.
type Workspace struct {
	// Root is the folder of go.work, or the module's own if none applies.
	Root string
	// IsVendored says that go mod vendor has filled the module's folder vendor, and that no go.work applies.
	// IsWorkspaceVendored says that go work vendor has filled that of the workspace.
	IsVendored, IsWorkspaceVendored bool

	// members are the folders of the modules that go.work uses.
	members    []string
	buildFlags []string
}

// readWorkspace asks the go command, which also knows the settings of go env -w.
func readWorkspace(ctx context.Context, dir string) (Workspace, error) {
	w := Workspace{Root: dir}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "go", "env", "-json", "GOWORK", "GOFLAGS")
	command.Dir, command.Stderr = dir, &stderr
	answer, err := command.Output()
	var env struct{ GOWORK, GOFLAGS string }
	if err == nil {
		err = json.Unmarshal(answer, &env)
	}
	if err != nil {
		return w, fmt.Errorf("go env: %s", strings.TrimSpace(err.Error()+"\n"+stderr.String()))
	}
	// The go command chooses between vendor and its cache, but must not edit go.mod.
	if strings.Contains(env.GOFLAGS, "-mod=mod") {
		w.buildFlags = []string{"-mod=readonly"}
	}
	hasGoWork := env.GOWORK != "" && env.GOWORK != "off"
	if hasGoWork {
		w.Root = output.RealPath(filepath.Dir(env.GOWORK))
		if w.members, err = membersOf(env.GOWORK); err != nil {
			return w, err
		}
	}
	if vendored, err := os.ReadFile(filepath.Join(w.Root, "vendor", "modules.txt")); err == nil {
		isOfWorkspace := bytes.HasPrefix(vendored, []byte("## workspace"))
		w.IsVendored, w.IsWorkspaceVendored = !hasGoWork && !isOfWorkspace, hasGoWork && isOfWorkspace
	}
	return w, nil
}

func membersOf(goWork string) (dirs []string, err error) {
	content, err := os.ReadFile(goWork)
	if err != nil {
		return nil, err
	}
	parsed, err := modfile.ParseWork(goWork, content, nil)
	if err != nil {
		return nil, err
	}
	for _, use := range parsed.Use {
		dirs = append(dirs, folderFrom(filepath.Dir(goWork), use.Path))
	}
	return dirs, nil
}

// folderFrom resolves a folder that the go.mod or go.work of another names.
func folderFrom(dir, named string) string {
	if !filepath.IsAbs(named) {
		named = filepath.Join(dir, named)
	}
	return output.RealPath(named)
}

func (w Workspace) isInWorkspace(name string) bool {
	return slices.ContainsFunc(w.members, func(dir string) bool { return IsWithin(name, dir) })
}

// goModIn returns no more than the module's path for a go.mod that is broken.
func goModIn(dir string) *modfile.File {
	content, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if parsed, err := modfile.Parse("go.mod", content, nil); err == nil && parsed.Module != nil {
		return parsed
	}
	return &modfile.File{Module: &modfile.Module{Mod: module.Version{Path: modfile.ModulePath(content)}}}
}

// Tools returns the place of each tool line in go.mod, by the path of its package.
func (m *Module) Tools() map[string]diag.Position {
	tools := map[string]diag.Position{}
	for _, tool := range goModIn(m.Dir).Tool {
		tools[tool.Path] = diag.Position{File: m.Shown(filepath.Join(m.Dir, "go.mod")), Line: tool.Syntax.Start.Line}
	}
	return tools
}

package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/memfile"
)

// localGo stops the go command from downloading a newer Go, which only compiling needs.
const localGo = "GOTOOLCHAIN=local"

// ModuleAnswer is what the go command says of a module. It may be partly filled after an error.
type ModuleAnswer struct{ Path, Version, Dir, Zip, Sum, Error string }

// AskAboutModule runs a verb such as "mod download" in a scratch module, where it cannot change the
// user's go.mod or go.sum. The checksums in goSum apply.
func AskAboutModule(ctx context.Context, wanted string, goSum []byte, verb ...string) (ModuleAnswer, error) {
	files := []memfile.File{{Path: "go.mod", Content: []byte("module scratch\n")}, {Path: "go.sum", Content: goSum}}
	args := slices.Concat([]string{"go"}, verb, []string{"-json", "-modfile=go.mod", "--", wanted})
	askWith := func(env ...string) (got ModuleAnswer, err error) {
		err = ask(ctx, files, append(env, "GOWORK=off"), args, &got)
		if err != nil && got.Error != "" {
			err = oneLine(got.Error)
		}
		return got, err
	}
	got, err := askWith(localGo)
	if IsTooNew(err) && got.Zip == "" {
		// With no proxy, only the newer Go will make the module's zip. The user's GOTOOLCHAIN may allow that.
		return askWith()
	}
	return got, err
}

// Selection is the version of a module that a build uses, and what replaces it, if anything.
type Selection struct {
	Version string
	Replace module.Version
	// IsPartial says that the requirements of modules that ask for a newer Go did not count.
	IsPartial bool
}

// AskWorkspace runs go list among files that stand for the workspace of goWork. The result is empty if it lacks the module.
func AskWorkspace(ctx context.Context, goWork string, files []memfile.File, modulePath string) (got Selection, err error) {
	program, env := "go", []string{localGo, "GOWORK=auto"}
	list := func(flags ...string) error {
		args := slices.Concat([]string{program, "list", "-m", "-json", "-mod=readonly"}, flags, []string{"--", modulePath})
		return ask(ctx, files, env, args, &got)
	}
	err = list()
	// The newer Go that the workspace switches to may be here already.
	var newer struct{ GOROOT string }
	if IsTooNew(err) && ask(ctx, nil, []string{"GOWORK=" + goWork, "GOPROXY=off"}, []string{"go", "env", "-json", "GOROOT"}, &newer) == nil {
		program, env = filepath.Join(newer.GOROOT, "bin", "go"), append(env, "GOROOT="+newer.GOROOT)
		err = list()
	}
	if IsTooNew(err) && list("-e") == nil {
		got.IsPartial = true
		return got, nil
	}
	if err != nil && strings.Contains(err.Error(), "not a known dependency") {
		return Selection{}, nil
	}
	return got, err
}

// IsTooNew reports whether the go command has refused a module that asks for a newer Go.
func IsTooNew(err error) bool { return err != nil && strings.Contains(err.Error(), "requires go >=") }

// ask runs a go command in a scratch folder with some files, and decodes the JSON that it prints.
func ask[Answer any](ctx context.Context, files []memfile.File, env, args []string, answer *Answer) error {
	dir, err := os.MkdirTemp("", "crdloom-go-")
	if err != nil {
		return err
	}
	scratch := Module{Dir: dir}
	defer scratch.Close()
	if err := scratch.Write("", files...); err != nil {
		return err
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = slices.Concat(command.Environ(), env, []string{"GO111MODULE=on"})
	printed, err := command.Output()
	if err = cmp.Or(err, json.Unmarshal(printed, answer)); err != nil && stderr.Len() > 0 {
		return oneLine(stderr.String())
	}
	return err
}

func oneLine(message string) error { return errors.New(strings.Join(strings.Fields(message), " ")) }

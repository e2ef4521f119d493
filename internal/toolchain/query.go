package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ModuleAnswer is what the go command says of a module. It may be partly filled after an error.
type ModuleAnswer struct{ Path, Version, Dir, Zip, Sum, Error string }

// AskAboutModule runs a verb such as "mod download" in a scratch module, where it cannot change the
// user's go.mod or go.sum. The checksums in goSum apply.
func AskAboutModule(ctx context.Context, wanted string, goSum []byte, verb ...string) (got ModuleAnswer, err error) {
	dir, err := os.MkdirTemp("", "crdloom-go-")
	if err != nil {
		return got, err
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module scratch\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "go.sum"), goSum, 0o600),
	); err != nil {
		return got, err
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "go", append(verb, "-json", "-modfile=go.mod", "--", wanted)...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(command.Environ(), "GOWORK=off", "GO111MODULE=on")
	answer, err := command.Output()
	if err = cmp.Or(err, json.Unmarshal(answer, &got)); err != nil {
		return got, errors.New(strings.Join(strings.Fields(cmp.Or(got.Error, stderr.String(), err.Error())), " "))
	}
	return got, nil
}

package gosource

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// Download returns the folder of a whole module, with its CRDs. The folder vendor has only its Go files.
func (m *Module) Download(ctx context.Context, module *ModuleInfo) (string, error) {
	if module.Dir != "" {
		return module.Dir, nil
	}
	wanted := module.effective()
	if wanted.Version == "" {
		return filepath.Join(m.Dir, wanted.Path), nil
	}
	// Outside the user's module, the go command cannot change its go.sum.
	command := exec.CommandContext(ctx, "go", "mod", "download", "-json", "--", wanted.Path+"@"+wanted.Version)
	command.Dir, command.Env = os.TempDir(), append(command.Environ(), "GOWORK=off")
	answer, err := command.Output()
	var got struct{ Dir, Error string }
	if json.Unmarshal(answer, &got) == nil && got.Error != "" {
		err = errors.New(got.Error)
	}
	return got.Dir, err
}

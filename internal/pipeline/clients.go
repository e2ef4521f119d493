package pipeline

import (
	"context"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/toolchain"
)

func (j *Job) clientFiles(ctx context.Context, groups []*goapi.Group, options TypesOptions) []emit.File {
	clientOptions := clients.Options{ImportPath: options.ImportPath, Folders: j.clientFolders()}
	if j.Diags.HasErrors() {
		return nil
	}
	defer j.counter("generating clients", 1)()
	var files []emit.File
	module, err := toolchain.New(j.CacheDir)
	if err == nil {
		defer module.Close()
		files, err = clients.Files(ctx, module, groups, clientOptions)
	}
	if err != nil && ctx.Err() == nil {
		j.Diags.Errorf(diag.Position{}, "--clients: %v", err)
	}
	return files
}

// clientNames returns the clientset's methods, without running a generator.
func (j *Job) clientNames(groups []*goapi.Group, options TypesOptions) map[string]string {
	return clients.Methods(groups, clients.Options{ImportPath: options.ImportPath, Folders: j.clientFolders()})
}

// clientFolders returns the folder of every group in the inputs.
func (j *Job) clientFolders() map[string]string {
	folders := map[string]string{}
	for _, kind := range j.API().Known {
		folders[kind.Group] = naming.Folder(kind.Group)
	}
	for _, group := range j.Config.Groups {
		folders[group.Name] = group.Folder
		if top, _, _ := strings.Cut(strings.ToLower(group.Folder), "/"); top == clients.Folder {
			j.Diags.Errorf(group.Pos, "--clients writes to the folder %s; choose another for %s", clients.Folder, group.Name)
		}
	}
	return folders
}

package kustomize

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// build runs kustomize on a copy of the files that a kustomization refers to.
func (a *applier) build(ctx context.Context, k *kustomization) (manifest.File, []diag.Diagnostic) {
	session := engine.Session[files, string, buildResult]{Runner: a.runner, Program: engine.Program{Name: Engine}, Setup: files{Contents: map[string][]byte{}, Folders: map[string]string{}}}
	defer session.Close()
	session.Setup.AllObjects = a.allObjects
	for _, part := range k.closure() {
		session.Setup.Folders[rooted(part.dir)] = rooted(part.dir)
		for name, other := range part.folders {
			session.Setup.Folders[rooted(name)] = rooted(other.dir)
		}
		for _, name := range part.inputs {
			content, err := read(a.Tree.File(name))
			if err != nil {
				return manifest.File{}, []diag.Diagnostic{{Position: diag.Position{File: a.Tree.File(name).Name}, Message: err.Error()}}
			}
			session.Setup.Contents[rooted(name)], session.Size = content, session.Size+len(content)
		}
	}
	var result buildResult
	if a.runner != nil {
		var err error
		if result, err = session.Call(ctx, rooted(k.dir)); err != nil {
			return manifest.File{}, a.explain(k, err)
		} else if result.Error != "" {
			return manifest.File{}, a.explain(k, errors.New(result.Error))
		}
	}
	return manifest.File{
		Name: k.file.Name, ID: k.file.ID + "#built", Project: k.name, Found: k.dir != a.Root,
		Read:  func() ([]byte, error) { return result.Definitions, nil },
		Trace: newTracer(a.Tree, k).trace,
	}, nil
}

// explain finds the place of a fault, since kustomize's own messages have no lines.
func (a *applier) explain(k *kustomization, err error) []diag.Diagnostic {
	var problems diag.List
	for _, part := range k.closure() {
		for _, name := range slices.Concat(part.resources, part.patches) {
			parse(a.Tree.File(name), &problems)
		}
	}
	if problems.HasErrors() {
		return problems.Errors()
	}
	message := strings.Join(strings.Fields(err.Error()), " ")
	at := diag.Position{File: k.file.Name}
	// kustomize names each base on the way to the fault, and then the cause.
	for _, part := range k.closure() {
		if _, cause, ok := strings.Cut(message, "recursed accumulation of path '"+rooted(part.dir)+"': "); ok {
			message, at.File = cause, part.file.Name
		}
	}
	for _, part := range k.closure() {
		message = strings.ReplaceAll(message, "'"+rooted(part.dir), "'"+part.name)
	}
	if exact, ok := newTracer(a.Tree, k).patchNamedIn(message); ok {
		at = exact
	}
	if strings.Contains(message, "plugin") {
		message += "; no plugin is run, so pipe in the output of kustomize"
	}
	return []diag.Diagnostic{{Position: at, Message: "kustomize cannot build this: " + message}}
}

// rooted makes the paths of all trees absolute, without a Windows drive.
func rooted(name string) string {
	return path.Join("/", filepath.ToSlash(name[len(filepath.VolumeName(name)):]))
}

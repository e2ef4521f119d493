package kustomize

import (
	"context"
	_ "embed"
	"path"
	"path/filepath"
	"runtime"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/parallel"
)

// Engine is the name under which a program links package server.
const Engine = "kustomize"

var (
	//go:embed server/build.go
	serverSource []byte
	//go:embed protocol.go
	protocolSource []byte
)

var program = engine.Program{Name: Engine, Sources: []memfile.File{
	{Path: "main.go", Content: []byte("package main\n\nfunc main() { Serve(newServer().answer) }\n")},
	{Path: "build.go", Content: serverSource},
	{Path: "protocol.go", Content: protocolSource},
}}

// maxEngines is how many processes share the builds of one input.
const maxEngines = 4

type session = engine.Session[struct{}, Request, Response]

// result is what has come of a build.
type result struct {
	// file has the output, unless there are faults.
	file   manifest.File
	faults []diag.Diagnostic
	// read has the paths of the files that kustomize has asked for.
	read map[string]bool
	// isCutShort says that the engine has not got to an answer, and another time might.
	isCutShort bool
}

func (l *loader) buildEach(ctx context.Context, all []*kustomization, runner *engine.Runner, allObjects bool) []result {
	idle := make(chan *session, min(maxEngines, runtime.GOMAXPROCS(0)))
	for range cap(idle) {
		s := &session{Runner: runner, Program: program}
		defer s.Close()
		idle <- s
	}
	return parallel.Map(all, func(k *kustomization) result {
		s := <-idle
		defer func() { idle <- s }()
		return l.build(ctx, s, k, allObjects)
	})
}

// build runs kustomize, which sees nothing but our replies to the paths that it asks for.
func (l *loader) build(ctx context.Context, s *session, k *kustomization, allObjects bool) result {
	built := result{read: map[string]bool{}}
	for _, used := range k.sources() {
		built.faults = append(built.faults, used.overLimit()...)
	}
	if len(built.faults) > 0 {
		return built
	}
	s.Size = 0
	start := Request{Build: &Build{Dir: l.toEngine(k.dir), Name: k.name, IsRootOnly: !l.isRepository, AllObjects: allObjects}}
	response, err := s.Converse(ctx, start, func(question Response) (reply Request, goesOn bool) {
		if question.Path == "" {
			return reply, false
		}
		name, isDir, err := l.stat(l.fromEngine(question.Path))
		if err != nil {
			return reply, true
		}
		if question.WantsContent && !isDir {
			file := l.Tree.File(name)
			if reply.Content, err = read(file); err != nil {
				built.faults = append(built.faults, diag.Diagnostic{Position: diag.Position{File: file.Name}, Message: err.Error()})
				return Request{}, true
			}
			if !built.read[name] {
				built.read[name], s.Size = true, s.Size+len(reply.Content)
			}
		}
		reply.Resolved, reply.IsDir = l.toEngine(name), isDir
		return reply, true
	})
	if err != nil {
		response.Error, built.isCutShort = err.Error(), true
	}
	if response.Error != "" && len(built.faults) == 0 {
		built.faults = l.explain(k, response)
	}
	built.file = manifest.File{
		Name: k.file.Name, ID: k.file.ID + "#built", Project: k.name, Found: k.dir != l.Root && !allObjects,
		Read:  func() ([]byte, error) { return response.Output, nil },
		Trace: newTracer(k).trace,
	}
	return built
}

// mount is where the engine finds an archive, whose own paths are relative. It is
// not the root, at which a path that leads out with .. would come back in.
var mount, _ = filepath.Abs("/crdloom-input")

func (l *loader) toEngine(name string) string {
	if filepath.IsAbs(l.Root) {
		return filepath.FromSlash(name)
	}
	return filepath.Join(mount, name)
}

func (l *loader) fromEngine(name string) string {
	if relative, err := filepath.Rel(mount, name); err == nil && !filepath.IsAbs(l.Root) {
		name = relative
	}
	return path.Clean(filepath.ToSlash(name))
}

package server

// This file is also compiled into the engine that is built for a user
// of the library, so it imports nothing of crdloom.

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

// server runs one build at a time. It is also the file system of that build, which
// waits at each path for the other process to say what is there.
type server struct {
	// FileSystem is empty, and takes the calls that read nothing.
	filesys.FileSystem
	replies   chan Request
	responses chan Response
	lastPath  string
	// isUsed says that a build may have loaded Kubernetes' OpenAPI schema.
	isUsed bool
}

func newServer() *server {
	s := &server{FileSystem: filesys.MakeFsInMemory(), replies: make(chan Request), responses: make(chan Response)}
	http.DefaultTransport = s
	return s
}

func (s *server) answer(_ struct{}, request Request) Response {
	if request.Build != nil {
		go func() { s.responses <- s.buildAsIfFirst(*request.Build) }()
	} else {
		s.replies <- request
	}
	return <-s.responses
}

// buildAsIfFirst deals with kustomize's OpenAPI schema, which is global. Kubernetes' own is slow to
// load, and is kept. A kustomization that brings another must neither see that one, nor leave its own.
func (s *server) buildAsIfFirst(build Build) Response {
	usual := openapi.GetSchemaVersion()
	response := s.build(build)
	wasUsed := s.isUsed
	s.isUsed = openapi.GetSchemaVersion() == usual
	if !s.isUsed {
		openapi.ResetOpenAPI()
		if wasUsed {
			return s.buildAsIfFirst(build)
		}
	}
	return response
}

func (s *server) build(build Build) (response Response) {
	// The defaults allow only kustomize's built-in generators and transformers.
	options := krusty.MakeDefaultOptions()
	if !build.IsRootOnly {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	built, err := krusty.MakeKustomizer(options).Run(s, build.Dir)
	if err != nil {
		return Response{Error: err.Error(), LastPath: s.lastPath}
	}
	for _, object := range built.Resources() {
		text, err := object.AsYAML()
		if err != nil {
			return Response{Error: fmt.Sprintf("%s: %v", object.CurId(), err)}
		}
		// This keeps Secrets out of the cache.
		if !build.AllObjects && !strings.HasSuffix(object.GetKind(), "ResourceDefinition") && !strings.HasPrefix(object.GetApiVersion(), "apiextensions.") {
			text = fmt.Appendf(nil, "kind: %q\n", object.GetKind())
		}
		response.Output = append(append(response.Output, "---\n"...), text...)
	}
	return response
}

func (s *server) ask(name string, wantsContent bool) (Request, error) {
	// kustomize tries each of these names in every folder.
	if !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(name)) {
		s.lastPath = name
	}
	s.responses <- Response{Path: name, WantsContent: wantsContent}
	found := <-s.replies
	if found.Resolved == "" {
		return found, &fs.PathError{Op: "open", Path: name, Err: errors.New("no such file, or none that may be read")}
	}
	return found, nil
}

func (s *server) ReadFile(name string) ([]byte, error) {
	found, err := s.ask(name, true)
	if found.IsDir {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("is a directory")}
	}
	return found.Content, err
}

func (s *server) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	found, err := s.ask(name, false)
	if err != nil || found.IsDir {
		return filesys.ConfirmedDir(found.Resolved), "", err
	}
	return filesys.ConfirmedDir(filepath.Dir(found.Resolved)), filepath.Base(found.Resolved), nil
}

// RoundTrip stands in for the network.
func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	s.lastPath = request.URL.String()
	return nil, errors.New("remote files are not fetched")
}

package kustomize

import (
	"errors"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/crdloom/crdloom/internal/input/engine"
)

// Engine is the name under which a program links ServeBuilds.
const Engine = "kustomize"

// ServeBuilds makes this process the engine.
func ServeBuilds() {
	http.DefaultTransport = noNetwork{}
	engine.Serve(buildInProcess)
}

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("remote files are not fetched, since nothing would pin them")
}

// files is all that kustomize can see, by rooted path.
type files struct {
	Contents map[string][]byte
	// Folders lead from a path to the one that it has once links are followed.
	Folders    map[string]string
	AllObjects bool
}

type buildResult struct {
	// Definitions has a line of JSON for each CRD, or under AllObjects for each object.
	Definitions []byte
	Error       string
}

func buildInProcess(visible files, dir string) (result buildResult) {
	// The defaults allow only kustomize's built-in generators and transformers.
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(fileSystem{filesys.MakeFsInMemory(), visible}, dir)
	if err != nil {
		return buildResult{Error: err.Error()}
	}
	for _, resource := range built.Resources() {
		if !visible.AllObjects && !strings.HasSuffix(resource.GetKind(), "ResourceDefinition") && !strings.HasPrefix(resource.GetApiVersion(), "apiextensions.") {
			continue
		}
		encoded, err := resource.MarshalJSON()
		if err != nil {
			return buildResult{Error: err.Error()}
		}
		result.Definitions = append(append(result.Definitions, encoded...), '\n')
	}
	return result
}

// fileSystem answers the reads of a build. kustomize's own one in memory, which
// takes the other calls, has no links and refuses names with spaces.
type fileSystem struct {
	filesys.FileSystem
	files
}

func (f fileSystem) ReadFile(name string) ([]byte, error) {
	if content, ok := f.Contents[rooted(name)]; ok {
		return content, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (f fileSystem) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	dir, isDir := f.Folders[rooted(name)]
	base := ""
	if !isDir {
		if _, err := f.ReadFile(name); err != nil {
			return "", "", err
		}
		dir, base = filepath.Split(name)
	}
	dir, err := filepath.Abs(dir)
	return filesys.ConfirmedDir(dir), base, err
}

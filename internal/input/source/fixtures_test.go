package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/kustomize"
	"github.com/crdloom/crdloom/internal/input/kustomize/server"
	"github.com/crdloom/crdloom/internal/input/lock"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

func TestMain(m *testing.M) {
	engine.Link(kustomize.Engine, server.Serve)
	firstPause = time.Millisecond
	var err error
	if sharedCache, err = os.MkdirTemp("", "crdloom-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(sharedCache)
	m.Run()
}

// sharedCache spares each test the linking of Helm's engine.
var sharedCache string

func crd(name string) string {
	return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: " + name + "\n"
}

// outcome has the sorted names of the objects that were read, and the messages.
type outcome struct{ objects, messages string }

func readFiles(files []File, diags *diag.List) outcome {
	var mu sync.Mutex
	var objects, messages []string
	for _, file := range files {
		Objects(file, diags, func(object *yaml.Node) {
			mu.Lock()
			defer mu.Unlock()
			if hasKind(object) {
				objects = append(objects, yamltree.Text(object, "metadata", "name"))
			}
		})
	}
	for _, d := range diags.Sorted() {
		if d.Severity != diag.Detail {
			messages = append(messages, d.String())
		}
	}
	slices.Sort(objects)
	return outcome{strings.Join(objects, " "), strings.Join(messages, "\n")}
}

func load(t *testing.T, options Options, inputs ...string) outcome {
	diags := new(diag.List)
	options.CacheDir = cmp.Or(options.CacheDir, sharedCache)
	return readFiles(Resolve(t.Context(), inputs, options, diags), diags)
}

func loadBytes(t *testing.T, content string) outcome {
	return load(t, Options{Stdin: strings.NewReader(content)}, "-")
}

// want checks the objects, and that there is a message with this text or none at all.
func (o outcome) want(t *testing.T, objects, message string) {
	t.Helper()
	if o.objects != objects || !strings.Contains(o.messages, message) || message == "" && o.messages != "" {
		t.Errorf("got objects %.200q and messages %q\nwant objects %.200q and message %q", o.objects, o.messages, objects, message)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// tree maps paths to contents. A content of "-> TARGET" is a symbolic link.
type tree map[string]string

func (files tree) writeTo(t *testing.T, dir string) string {
	for name, content := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(content), 0o644))
		}
	}
	return dir
}

func (files tree) tar(t *testing.T) string {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if target, ok := strings.CutPrefix(files[name], "-> "); ok {
			must(t, writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}))
			continue
		}
		must(t, writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		_, err := writer.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, writer.Close())
	return packed.String()
}

func (files tree) tgz(t *testing.T) string { return gzipped(t, files.tar(t)) }

func gzipped(t *testing.T, content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(content))
	must(t, err)
	must(t, writer.Close())
	return packed.String()
}

func (files tree) zip(t *testing.T) string {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name}
		content, isLink := strings.CutPrefix(files[name], "-> ")
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		file, err := writer.CreateHeader(header)
		must(t, err)
		_, err = file.Write([]byte(content))
		must(t, err)
	}
	must(t, writer.Close())
	return packed.String()
}

// project is a lock file and a cache, as a series of runs sees them.
type project struct {
	t               *testing.T
	lockFile, cache string
}

func newProject(t *testing.T) *project {
	return &project{t: t, lockFile: filepath.Join(t.TempDir(), lock.FileName), cache: t.TempDir()}
}

func (p *project) options(update bool) Options {
	return Options{CacheDir: p.cache, Lock: lock.Read(p.lockFile, update, new(diag.List)), Update: update}
}

func (p *project) run(update bool, inputs ...string) outcome {
	options := p.options(update)
	diags := new(diag.List)
	result := readFiles(Resolve(p.t.Context(), inputs, options, diags), diags)
	if !diags.HasErrors() {
		must(p.t, os.WriteFile(p.lockFile, options.Lock.Encode(), 0o644))
	}
	return result
}

func (p *project) diff(inputs ...string) (older, newer outcome) {
	options := p.options(true)
	newer = load(p.t, options, inputs...)
	diags := new(diag.List)
	return readFiles(ResolveLocked(p.t.Context(), inputs, options, diags), diags), newer
}

func (p *project) emptyCache() { p.cache = p.t.TempDir() }

func (p *project) lockText() string {
	content, err := os.ReadFile(p.lockFile)
	must(p.t, err)
	return string(content)
}

package testenv

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// PublishedPrefix starts the paths of the modules given to Publish.
const PublishedPrefix = "example.com/published"

// Proxy serves made-up Go modules from a folder.
type Proxy struct {
	// Prefix has taken the place of PublishedPrefix. It holds a digest of the modules, so
	// that they can share the module cache, and its builds, and never be stale there.
	Prefix string
	// Env makes the go command ask this proxy, and no other.
	Env []string

	tb       testing.TB
	dir      string
	releases map[string]map[string]string
}

// NewProxy takes the files of each release by its name, as in example.com/published/shop@v1.0.0. It serves none yet.
func NewProxy(tb testing.TB, releases map[string]map[string]string) *Proxy {
	p := &Proxy{tb: tb, dir: tb.TempDir(), releases: releases}
	p.Prefix = fmt.Sprintf("%s-%.6x", PublishedPrefix, sha256.Sum256(fmt.Append(nil, releases)))
	p.Env = []string{"GOPROXY=file://" + filepath.ToSlash(p.dir), "GONOSUMDB=example.com", "GONOPROXY=none"}
	return p
}

// Text returns a text with the paths that the proxy serves.
func (p *Proxy) Text(text string) string { return strings.ReplaceAll(text, PublishedPrefix, p.Prefix) }

// Publish starts to serve releases, named without PublishedPrefix, as in shop@v1.0.0.
func (p *Proxy) Publish(names ...string) {
	p.tb.Helper()
	for _, name := range names {
		files := p.releases[PublishedPrefix+"/"+name]
		var zipped bytes.Buffer
		archive := zip.NewWriter(&zipped)
		for _, file := range slices.Sorted(maps.Keys(files)) {
			entry, err := archive.Create(p.Prefix + "/" + name + "/" + file)
			if err == nil {
				_, err = entry.Write([]byte(p.Text(files[file])))
			}
			if err != nil {
				p.tb.Fatal(err)
			}
		}
		if err := archive.Close(); err != nil || files == nil {
			p.tb.Fatalf("publishing the %d files of %s: %v", len(files), name, err)
		}
		module, version, _ := strings.Cut(name, "@")
		dir := filepath.Join(p.dir, p.Prefix, module, "@v")
		WriteTree(p.tb, dir, map[string]string{
			version + ".zip": zipped.String(), version + ".mod": p.Text(files["go.mod"]), version + ".info": `{"Version": "` + version + `"}`,
		})
		infos, _ := filepath.Glob(filepath.Join(dir, "*.info"))
		list := ""
		for _, info := range infos {
			list += strings.TrimSuffix(filepath.Base(info), ".info") + "\n"
		}
		WriteTree(p.tb, dir, map[string]string{"list": list})
	}
}

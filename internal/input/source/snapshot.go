package source

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/kustomize"
	"github.com/crdloom/crdloom/internal/input/manifest"
)

// snapshot is the content of a remote input, in the form that is pinned and cached.
type snapshot struct {
	// content is what the lock's digest is taken of.
	content  []byte
	revision string
	// support is a tar of what charts and kustomizations need besides the manifests
	// in content, such as helpers and bases in other folders. The revision pins it.
	support []byte
	// isSupportPartial says that a build was cut short before it had read all its files.
	isSupportPartial bool
	// earlierDigest is the digest that old locks hold for the same revision, if it differs.
	// They were written before files without an extension, such as Kustomization, were read.
	earlierDigest string
}

func (s snapshot) digest() string { return fmt.Sprintf("sha256:%x", sha256.Sum256(s.content)) }

// snapshotOf keeps what a path in a repository or a module needs.
func snapshotOf(ctx context.Context, tree *packedTree, subpath, revision string, engines *engine.Runner, diags *diag.List) (got snapshot, err error) {
	picked, err := pick(tree.entries, subpath, diags)
	if err != nil {
		return got, err
	}
	if got.content, err = pack(picked); err != nil {
		return got, err
	}
	got.revision = revision
	manifests := slices.DeleteFunc(slices.Clone(tree.entries), func(e entry) bool {
		return e.link == "" && e.path != subpath && (!isWanted(e.path) || path.Ext(e.path) == "")
	})
	if earlier, _ := pick(manifests, subpath, new(diag.List)); len(earlier) != len(picked) {
		content, _ := pack(earlier)
		got.earlierDigest = snapshot{content: content}.digest()
	}
	if hasProjects(picked) {
		support, isComplete := supportFor(ctx, tree, picked, engines)
		got.isSupportPartial = !isComplete
		got.support, err = pack(support)
	}
	return got, err
}

// supportFor reads the charts and builds the kustomizations, to see which other files they ask for.
func supportFor(ctx context.Context, tree *packedTree, picked []entry, engines *engine.Runner) (support []entry, isComplete bool) {
	var mu sync.Mutex
	needed := map[string]bool{}
	watched := newPackedTree(tree.archive, slices.Clone(tree.entries))
	for i, original := range watched.entries {
		watched.entries[i].Read = func() ([]byte, error) {
			mu.Lock()
			defer mu.Unlock()
			needed[original.path] = true
			return original.Read()
		}
	}
	// Faults show again when the snapshot is used.
	for _, file := range (resolver{diags: new(diag.List)}).expand(ctx, listing{tree: watched, entries: picked}) {
		_, _ = file.Read()
	}
	folder := manifest.Folder{Tree: watched, Files: map[string]File{}, Diags: new(diag.List)}
	var dirs []string
	for _, packed := range picked {
		if dir, ok := kustomizationOf(packed); ok {
			dirs, folder.Files[packed.ID] = append(dirs, dir), packed.File
		}
	}
	isComplete = kustomize.Apply(ctx, folder, dirs, engines)
	for _, packed := range picked {
		delete(needed, packed.path)
	}
	return slices.DeleteFunc(slices.Clone(tree.entries), func(e entry) bool { return e.link == "" && !needed[e.path] }), isComplete
}

// pack writes a tar that depends on nothing but paths and contents. Locks hold its digest.
func pack(entries []entry) ([]byte, error) {
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.path, b.path) })
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, entry := range entries {
		header := &tar.Header{Name: entry.path, Mode: 0o644, Format: tar.FormatGNU}
		var content []byte
		var err error
		if entry.link != "" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, entry.link
		} else if content, err = entry.Read(); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.path, err)
		}
		if packed.Len()+len(content) > maxFileSize {
			return nil, fmt.Errorf("the files are larger than the limit of %d MiB; name the folder with the CRDs after //", maxFileSize>>20)
		}
		header.Size = int64(len(content))
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return packed.Bytes(), err
}

// listSnapshot opens what snapshotOf has made.
func listSnapshot(name string, got snapshot, subpath string) (listing, error) {
	all := func(string) bool { return true }
	packed := archive{name: name, content: got.content, allowed: newAllowance(int64(len(got.content) + len(got.support))), diags: new(diag.List)}
	picked, err := packed.entries(all)
	if err != nil {
		return listing{}, err
	}
	var support []entry
	if hasProjects(picked) {
		if support, err = (archive{name: name, content: got.support, allowed: packed.allowed}).entries(all); err != nil {
			return listing{}, err
		}
	}
	return packed.open(slices.Concat(picked, support), picked, subpath)
}

package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
)

// repository is a path in a git repository. Its snapshot is a tar of the files
// that count, so a commit that changes none of them keeps the digest.
type repository struct {
	url, ref, subpath string
	// name is what the names of its files start with.
	name    string
	engines *engine.Runner
	diags   *diag.List
}

const linkMode, submoduleMode = "120000", "160000"

var validRef = regexp.MustCompile(`^[^-+\s:*^~?\\][^\s:*^~?\\]*$`)

func isGit(input string) bool {
	address, _, _ := cutSubpath(input)
	return strings.HasSuffix(strings.TrimSuffix(address, "/"), ".git") || scpLike.MatchString(input) ||
		slices.ContainsFunc([]string{"git::", "git+", "git://", "ssh://"}, func(prefix string) bool { return strings.HasPrefix(input, prefix) })
}

// isBareRepository tells a repository on disk from a plain folder whose name ends in .git.
func (r resolver) isBareRepository(input string) bool {
	if !isGit(input) {
		return false
	}
	address, _, _ := cutSubpath(input)
	_, err := os.Stat(filepath.Join(r.fromBase(address), "HEAD"))
	return err == nil
}

func newRepository(input, baseDir string, engines *engine.Runner, diags *diag.List) (origin, error) {
	const form = "git+https://HOST/REPO.git//PATH?ref=REF"
	address, subpath, query := cutSubpath(strings.TrimPrefix(strings.TrimPrefix(input, "git::"), "git+"))
	r := repository{url: address, ref: "HEAD", subpath: cleanPath(subpath), name: Redact(address), engines: engines, diags: diags}
	if query != "" {
		// A plus stays a plus, as in the tag v1.0.0+up1.
		escaped, isRef := strings.CutPrefix(query, "ref=")
		ref, err := url.PathUnescape(escaped)
		if !isRef || strings.Contains(escaped, "&") {
			return nil, errors.New("a git input takes only the parameter ref; write " + form)
		}
		if err != nil || !validRef.MatchString(ref) {
			return nil, fmt.Errorf("the ref %q is not the name of a branch, tag or commit", escaped)
		}
		r.ref, r.name = ref, r.name+"@"+ref
	}
	if address == "" || strings.HasPrefix(address, "-") || strings.Contains(address, "#") {
		return nil, errors.New("this is not the address of a repository; write " + form)
	}
	if _, err := url.Parse(address); err != nil && strings.HasPrefix(address, "http") {
		return nil, errInvalidURL
	}
	if IsLocal(address) && !strings.Contains(address, ":") && !filepath.IsAbs(address) {
		r.url = realPath(filepath.Join(baseDir, address))
	}
	return r, nil
}

func (r repository) fetch(ctx context.Context, revision string) (snapshot, error) {
	clone, commit, err := cloneAt(ctx, r.url, cmp.Or(revision, r.ref))
	if err != nil {
		return snapshot{}, err
	}
	defer clone.remove()
	blobs, err := clone.openBlobs(ctx)
	if err != nil {
		return snapshot{}, err
	}
	defer blobs.close()
	entries, err := r.tree(ctx, clone, blobs, commit)
	if err != nil {
		return snapshot{}, err
	}
	tree := newPackedTree(archive{name: r.name}, entries)
	return snapshotOf(ctx, tree, r.subpath, commit, r.engines, r.diags)
}

// tree lists a commit's files. They are read as stored, without a checkout, so
// no filter, hook or line-ending setting has a say.
func (r repository) tree(ctx context.Context, clone clone, blobs *blobReader, commit string) ([]entry, error) {
	listing, err := clone.run(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for line := range strings.SplitSeq(listing, "\x00") {
		details, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(details)
		if len(fields) != 3 {
			continue
		}
		mode, object := fields[0], fields[2]
		found := entry{path: name, File: File{Name: r.name + "//" + name, ID: r.name + "//" + name, Read: func() ([]byte, error) { return blobs.read(object) }}}
		switch mode {
		case submoduleMode:
			if strings.HasPrefix(r.subpath+"/", name+"/") {
				return nil, fmt.Errorf("%s is a submodule; name its own repository", name)
			}
			if r.subpath == "" || strings.HasPrefix(name, r.subpath+"/") {
				r.diags.Warnf(diag.Position{File: found.Name}, "passing over a submodule; if it has CRDs, add its own repository as an input")
			}
			continue
		case linkMode:
			target, err := found.Read()
			if err != nil {
				return nil, err
			}
			found.link = string(target)
		}
		entries = append(entries, found)
	}
	return entries, nil
}

func (r repository) list(got snapshot, _ *diag.List) (listing, error) {
	return listSnapshot(r.name, got, r.subpath)
}

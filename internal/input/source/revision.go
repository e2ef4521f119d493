package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdloom/crdloom/internal/diag"
)

// Revision is a commit of the git repository that the user works in. Its files are checked out
// on demand into a temporary folder, through an index of their own, so the repository stays as it is.
type Revision struct {
	// Name is what the user calls the commit.
	Name string
	// top is the top of the work tree. The checkout is in the folder "files" of scratch.
	top, scratch string
	// entries are sorted by path. isCheckedOut is by path.
	entries      []entry
	isCheckedOut map[string]bool
}

// OpenRevision finds a commit in the repository around a folder. The caller must Close it.
func OpenRevision(ctx context.Context, dir, name string) (*Revision, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("the git program is not installed")
	}
	scratch, err := os.MkdirTemp("", "crdloom-revision-")
	if err != nil {
		return nil, err
	}
	r := &Revision{Name: name, top: realPath(dir), scratch: realPath(scratch), isCheckedOut: map[string]bool{}}
	if err := r.list(ctx); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close leaves what it cannot delete to the system's cleaning of temporary files.
func (r *Revision) Close() { _ = os.RemoveAll(r.scratch) }

func (r *Revision) git(ctx context.Context, input string, args ...string) (string, error) {
	command := gitCommand(ctx, slices.Concat([]string{"-C", r.top, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args)...)
	command.Env = append(command.Env, "GIT_INDEX_FILE="+filepath.Join(r.scratch, "index"))
	command.Stdin = strings.NewReader(input)
	return outputOf(command, args[0])
}

func (r *Revision) list(ctx context.Context) error {
	top, err := r.git(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return errors.New("this is not a git repository")
	} else if err != nil {
		return err
	}
	r.top = realPath(strings.TrimRight(top, "\r\n"))
	commit, err := r.git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", r.Name+"^{commit}")
	if err != nil {
		return fmt.Errorf("the git repository has no commit %q", r.Name)
	}
	if _, err := r.git(ctx, "", "read-tree", strings.TrimSpace(commit)); err != nil {
		return err
	}
	listing, err := r.git(ctx, "", "ls-files", "--stage", "-z")
	for line := range strings.SplitSeq(listing, "\x00") {
		if details, name, found := strings.Cut(line, "\t"); found && !strings.HasPrefix(details, submoduleMode) {
			r.entries = append(r.entries, entry{path: name})
			if strings.HasPrefix(details, linkMode) {
				// Only the checkout needs to know where it leads.
				r.entries[len(r.entries)-1].link = name
			}
		}
	}
	return err
}

// inRepository returns a path as git names it, or reports that it is outside the work tree.
func (r *Revision) inRepository(name string) (string, bool) {
	// The file may have gone since, with folders above it.
	dir, rest := name, ""
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
	}
	relative, err := filepath.Rel(r.top, filepath.Join(realPath(dir), rest))
	return cleanPath(relative), err == nil && filepath.IsLocal(relative)
}

func (r *Revision) copyOf(inRepository string) string {
	return filepath.Join(r.scratch, "files", filepath.FromSlash(inRepository))
}

// CheckOut returns where a file or a folder is as it was, or "" if the revision does not have it.
func (r *Revision) CheckOut(ctx context.Context, name string) (string, error) {
	inside, isInside := r.inRepository(name)
	wanted := below(r.entries, inside)
	if !isInside || len(wanted) == 0 {
		return "", nil
	}
	// Links, charts and kustomizations may lead to any other file.
	if hasProjects(wanted) || slices.ContainsFunc(wanted, func(e entry) bool { return e.link != "" }) {
		wanted = r.entries
	}
	var paths strings.Builder
	for _, e := range wanted {
		if !r.isCheckedOut[e.path] && (path.Ext(e.path) != ".go" || e.path == inside) {
			r.isCheckedOut[e.path] = true
			paths.WriteString(e.path + "\x00")
		}
	}
	// With a .git, the copy confines its charts and kustomizations as the repository does.
	if err := os.MkdirAll(r.copyOf(".git"), 0o700); err != nil {
		return "", err
	}
	_, err := r.git(ctx, paths.String(), "checkout-index", "--prefix="+filepath.ToSlash(r.copyOf(""))+"/", "--stdin", "-z")
	return r.copyOf(inside), err
}

// Read returns a file as it was, or nil if the revision does not have it.
func (r *Revision) Read(ctx context.Context, name string) ([]byte, error) {
	place, err := r.CheckOut(ctx, name)
	if place == "" || err != nil {
		return nil, err
	}
	return os.ReadFile(place)
}

// Resolve lists the files that local inputs stood for. It also returns the inputs that the revision does not have.
func (r *Revision) Resolve(ctx context.Context, inputs []string, options Options, diags *diag.List) (files []File, missing []string) {
	here := resolver{Options: options}
	var copies []string
	for _, input := range inputs {
		start, rest := startOf(filepath.ToSlash(input), func(name string) bool {
			inside, _ := r.inRepository(here.fromBase(name))
			return len(below(r.entries, inside)) > 0
		})
		place, err := r.CheckOut(ctx, here.fromBase(start))
		switch {
		case err != nil:
			diags.Errorf(diag.Position{File: input}, "%v", err)
		case place == "" || !hasMatch(place, rest):
			missing = append(missing, input)
		default:
			copies = append(copies, place+rest)
		}
	}
	base, _ := r.inRepository(here.fromBase("."))
	options.BaseDir, options.Lock = r.copyOf(base), nil
	var faults diag.List
	files = ResolveLocked(ctx, copies, options, &faults)
	shown := strings.NewReplacer(r.copyOf("")+string(filepath.Separator), r.Name+":").Replace
	for _, fault := range faults.Errors() {
		fault.Position.File, fault.Message = shown(fault.Position.File), shown(fault.Message)
		diags.Add(fault)
	}
	for i := range files {
		files[i].Name, files[i].Input = shown(files[i].Name), shown(files[i].Input)
	}
	return files, missing
}

// startOf splits a local input into the file or folder that holds all of it, and the rest: a glob or a path in an archive.
func startOf(input string, exists func(name string) bool) (start, rest string) {
	if exists(input) {
		return input, ""
	}
	if archive, subpath, found := strings.Cut(input, "//"); found {
		return archive, "//" + subpath
	}
	if strings.ContainsAny(input, wildcards) {
		start, rest = doublestar.SplitPattern(path.Clean(input))
		return start, "/" + rest
	}
	return input, ""
}

// hasMatch is false of a glob that matches nothing in its folder.
func hasMatch(dir, rest string) bool {
	if rest == "" || strings.HasPrefix(rest, "//") {
		return true
	}
	matches, _ := doublestar.Glob(os.DirFS(dir), rest[1:], doublestar.WithNoFollow())
	return len(matches) > 0
}

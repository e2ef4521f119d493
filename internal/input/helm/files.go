package helm

import (
	"context"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// maxEntries bounds the files and folders of a chart with its subcharts, which links can multiply.
const maxEntries = 200_000

// source is a file that is handed to Helm.
type source struct {
	manifest.File
	// index is its place in the release's sources, and inChart its path from the top chart.
	index   int
	inChart string
	Content []byte
}

// gatherer reads the files of a chart, since Helm's loader could not be kept from following a link
// anywhere on the disk. Packed and file:// subcharts become folders in charts/.
type gatherer struct {
	*release
	// session applies Helm's rules for .helmignore. Without its Runner, nothing is ignored.
	session *session
	entries int
}

// place is a chart's folder.
type place struct {
	tree manifest.Tree
	dir  string
	// boundary is the folder that no link may leave. With no repository, a file:// dependency may.
	boundary     string
	inRepository bool
	// isPackage says that helm package has applied .helmignore already.
	isPackage bool
	// above are the folders on the way here, to which a link would lead in circles.
	above []string
}

// entry is a file or a folder of a chart. path starts from the chart, and ends in a slash for a folder.
type entry struct{ path, resolved string }

func (g *gatherer) list(at place, dir entry) []entry {
	at.above = append(slices.Clip(at.above), dir.resolved)
	var entries []entry
	for _, base := range at.tree.List(dir.resolved) {
		resolved, isDir, ok := at.tree.Stat(path.Join(dir.resolved, base))
		isCircular := slices.ContainsFunc(at.above, func(other string) bool { return manifest.IsBelow(other, resolved) })
		if g.entries++; !ok || isCircular || base == ".git" || g.entries > maxEntries || g.folder.Excludes(at.file(dir.path+base).Name) {
			continue
		}
		found := entry{dir.path + base, resolved}
		// Helm would refuse what is in charts/ and is no chart, such as a README.
		if isChartRoot(found.path) && !at.hasChart(resolved) && (path.Ext(base) != ".tgz" || strings.HasPrefix(base, ".")) {
			continue
		}
		if isDir {
			found.path += "/"
		}
		if entries = append(entries, found); isDir && manifest.IsInside(resolved, at.boundary) {
			entries = append(entries, g.list(at, found)...)
		}
	}
	return entries
}

func (at place) file(name string) manifest.File { return at.tree.File(path.Join(at.dir, name)) }

func (at place) hasChart(dir string) bool {
	_, _, ok := at.tree.Stat(path.Join(dir, ChartFile))
	return ok
}

// chart adds a chart's files under a prefix.
func (g *gatherer) chart(ctx context.Context, at place, prefix string) {
	entries := g.list(at, entry{resolved: at.dir})
	isIgnored := g.ignored(ctx, at, entries)
	if g.entries > maxEntries {
		g.diags.Errorf(diag.Position{File: g.name}, "the chart has more than the limit of %d files", maxEntries)
		return
	}
	// ignoredDir is the last folder that was left out. Its entries follow it.
	ignoredDir := "/"
	for i, e := range entries {
		file, isDir := at.file(e.path), strings.HasSuffix(e.path, "/")
		switch isOutside := !manifest.IsInside(e.resolved, at.boundary); {
		case isIgnored[i] || strings.HasPrefix(e.path, ignoredDir):
			if isDir && !strings.HasPrefix(e.path, ignoredDir) {
				ignoredDir = e.path
			}
			g.ignore(file, isOutside, e.resolved != path.Join(at.dir, e.path))
		case isOutside:
			g.ignore(file, true, true)
			g.diags.Errorf(diag.Position{File: file.Name}, "the link leads out of %s; copy its target in, or leave it out with --exclude-path", at.describeBoundary())
		case !isDir && isChartRoot(e.path):
			g.unpack(ctx, at, e, prefix+e.path+".d/")
		case !isDir:
			g.read(file, prefix+e.path)
		}
	}
	for _, e := range entries {
		if dir, base := path.Split(e.path); base == ChartFile && isChartRoot(dir) {
			g.addLocalDependencies(ctx, at, dir, prefix+dir)
		}
	}
}

// isChartRoot reports whether Helm looks for a chart in a folder, such as charts/a/charts/b.
func isChartRoot(dir string) bool {
	rest, isSubchart := strings.CutPrefix(path.Clean(dir), "charts/")
	_, inner, _ := strings.Cut(rest, "/")
	return rest == "." || isSubchart && isChartRoot(inner)
}

func (at place) describeBoundary() string {
	if at.inRepository {
		return "the repository"
	}
	return "the input, which is in no git repository"
}

func (g *gatherer) ignored(ctx context.Context, at place, entries []entry) []bool {
	var asked request
	rules := at.file(".helmignore")
	for _, e := range entries {
		if asked.Paths = append(asked.Paths, e.path); e.path == ".helmignore" && manifest.IsInside(e.resolved, at.boundary) {
			asked.Rules = g.text(rules)
		}
	}
	if at.isPackage || g.session.Runner == nil || len(entries) == 0 {
		return make([]bool, len(entries))
	}
	answer, err := g.session.Call(ctx, asked)
	if err != nil {
		g.diags.Errorf(diag.Position{File: g.name}, "%v%s", err, g.adviceWithoutEngine())
	} else if answer.Error != "" {
		g.diags.Errorf(diag.Position{File: rules.Name}, "Helm cannot read this: %s", answer.Error)
	}
	return append(answer.IsIgnored, make([]bool, len(entries))...)
}

// ignore keeps a file from being read as a plain manifest. The target of a link may count by itself.
func (g *gatherer) ignore(file manifest.File, isOutside, isLink bool) {
	_, isListed := g.folder.Files[file.ID]
	switch {
	case isOutside:
		for id, listed := range g.folder.Files {
			g.taken[id] = g.taken[id] || manifest.IsBelow(listed.Name, file.Name)
		}
	case isListed && !isLink:
		g.taken[file.ID] = true
		if content, _ := file.Read(); hasDefinition(content) {
			g.ignoredCRDs = append(g.ignoredCRDs, file.Name)
		}
	}
}

func (g *gatherer) text(file manifest.File) []byte {
	content, err := file.Read()
	if err != nil {
		g.diags.Errorf(diag.Position{File: file.Name}, "%v", err)
	}
	// What cannot be decoded is no text, and Helm takes it as it is.
	if text, err := yamltree.DecodeText(content); err == nil {
		return text
	}
	return content
}

func (g *gatherer) read(file manifest.File, name string) {
	text := g.text(file)
	if manifest.IsLFSPointer(text) && (manifest.HasExtension(name) || strings.Contains(name, "templates/")) {
		g.diags.Errorf(diag.Position{File: file.Name, Line: 1}, manifest.LFSAdvice)
	}
	g.sources = append(g.sources, source{file, len(g.sources), name, text})
}

func (g *gatherer) unpack(ctx context.Context, at place, archive entry, prefix string) {
	tree, err := at.tree.Unpack(archive.resolved)
	if err != nil {
		g.diags.Errorf(diag.Position{File: at.file(archive.path).Name}, "%v", err)
		return
	}
	for _, dir := range tree.List(".") {
		if inner := (place{tree: tree, dir: dir, boundary: ".", inRepository: true, isPackage: true}); inner.hasChart(dir) {
			g.chart(ctx, inner, prefix)
			return
		}
	}
	g.diags.Errorf(diag.Position{File: at.file(archive.path).Name}, "the archive holds no chart")
}

// outline is the little of Chart.yaml that is needed before Helm reads it, and reports its faults.
type outline struct {
	Name         string
	Dependencies []struct{ Name, Repository string }
}

// addLocalDependencies does for file:// repositories what helm dependency build would.
func (g *gatherer) addLocalDependencies(ctx context.Context, at place, dir, prefix string) {
	var own outline
	var present []string
	for _, s := range g.sources {
		var subchart outline
		if s.inChart == prefix+ChartFile || s.inChart == prefix+"requirements.yaml" {
			_ = yaml.Unmarshal(s.Content, &own)
		} else if path.Dir(path.Dir(s.inChart)) == prefix+"charts" && path.Base(s.inChart) == ChartFile && yaml.Unmarshal(s.Content, &subchart) == nil {
			present = append(present, subchart.Name)
		}
	}
	at.above = append(slices.Clip(at.above), at.dir)
	for _, wanted := range own.Dependencies {
		target, isLocal := strings.CutPrefix(wanted.Repository, "file://")
		if !path.IsAbs(target) {
			target = path.Join(at.dir, dir, target)
		}
		if !isLocal || slices.Contains(present, wanted.Name) {
			continue
		}
		other := at
		other.dir, _, _ = at.tree.Stat(target)
		if !at.hasChart(target) || slices.Contains(at.above, other.dir) {
			continue
		}
		if !manifest.IsInside(other.dir, at.boundary) {
			if other.boundary = other.dir; at.inRepository {
				g.diags.Errorf(diag.Position{File: at.file(dir + ChartFile).Name}, "the dependency %s is outside the repository; run `helm dependency build`", wanted.Name)
				continue
			}
		}
		present = append(present, wanted.Name)
		g.chart(ctx, other, prefix+"charts/local-"+path.Base(wanted.Name)+".d/")
	}
}

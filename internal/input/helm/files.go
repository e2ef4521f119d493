package helm

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// maxFolders bounds a chart with its subcharts, since links can multiply its folders.
const maxFolders = 10_000

// source is a file that is handed to Helm.
type source struct {
	manifest.File
	// index is its place in the release's sources, and inChart its path from the top chart.
	index   int
	inChart string
	text    []byte
}

// gatherer reads the files of a chart, since Helm's loader would follow a link anywhere
// on the disk. Packed and file:// subcharts become folders in charts/.
type gatherer struct {
	*release
	// session applies Helm's rules for .helmignore. Without its Runner, nothing is ignored.
	session *session
	folders int
	// badLinks lead nowhere, or to what may not be read.
	badLinks []source
}

// place is a chart's folder, and prefix its path from the top chart.
type place struct {
	tree        manifest.Tree
	dir, prefix string
	// boundary is the folder that no link may leave. With no repository, a file:// dependency may.
	boundary     string
	inRepository bool
	// isPackage says that helm package has applied .helmignore already.
	isPackage bool
	rules     []byte
	// above are the folders on the way here, to which a link would lead in circles.
	above []string
}

func (at place) file(name string) manifest.File { return at.tree.File(path.Join(at.dir, name)) }

func hasChart(tree manifest.Tree, dir string) bool {
	_, _, ok := tree.Stat(path.Join(dir, ChartFile))
	return ok
}

// isChartRoot reports whether Helm looks for a chart at a path, such as charts/a/charts/b.
func isChartRoot(name string) bool {
	rest, isSubchart := strings.CutPrefix(path.Clean(name), "charts/")
	_, inner, _ := strings.Cut(rest, "/")
	return rest == "." || isSubchart && isChartRoot(inner)
}

func (g *gatherer) chart(ctx context.Context, at place) {
	at.rules = nil
	if resolved, _, ok := at.tree.Stat(path.Join(at.dir, ".helmignore")); ok && manifest.IsInside(resolved, at.boundary) {
		at.rules = g.read(at.file(".helmignore"))
	}
	g.walk(ctx, at, "", at.dir)
}

// reportLinks fails the run if the chart may need what a link leads to. It can do without a LICENSE.
func (g *gatherer) reportLinks() {
	usesFiles := slices.ContainsFunc(g.sources, func(s source) bool { return bytes.Contains(s.text, []byte(".Files")) })
	for _, link := range g.badLinks {
		report := g.folder.Diags.Warnf
		if usesFiles || manifest.HasExtension(link.inChart) || strings.Contains(link.inChart, "/") || slices.Contains([]string{"crds", "templates", "charts"}, link.inChart) {
			report = g.folder.Diags.Errorf
		}
		report(diag.Position{File: link.Name}, "the link leads out of the git repository, or out of the input if there is none, or nowhere; copy its target in, or use --exclude-path")
	}
}

// walk takes a folder's path from its chart, which is empty or ends in a slash.
func (g *gatherer) walk(ctx context.Context, at place, dir, resolvedDir string) {
	if g.folders++; g.folders > maxFolders {
		g.diags.Errorf(diag.Position{File: g.name}, "the chart has more than the limit of %d folders", maxFolders)
		return
	}
	at.above = append(slices.Clip(at.above), resolvedDir)
	var names, targets []string
	for _, base := range at.tree.List(resolvedDir) {
		resolved, isDir, ok := at.tree.Stat(path.Join(resolvedDir, base))
		isCircular := ok && slices.ContainsFunc(at.above, func(other string) bool { return manifest.IsBelow(other, resolved) })
		// Helm would refuse what is in charts/ and is no chart, such as a README.
		isStray := isChartRoot(dir+base) && !hasChart(at.tree, resolved) && (path.Ext(base) != ".tgz" || base[0] == '.')
		if !isCircular && !isStray && base != ".git" && !g.folder.Excludes(at.file(dir+base).Name) {
			if isDir {
				base += "/"
			}
			names, targets = append(names, dir+base), append(targets, resolved)
		}
	}
	for i, isIgnored := range g.ignored(ctx, at, names) {
		name, file := names[i], at.file(names[i])
		switch isLink := targets[i] != path.Join(resolvedDir, path.Base(name)); {
		case isIgnored && isLink && targets[i] != "" && manifest.IsInside(targets[i], g.folder.Root):
			// The link's target counts by itself.
		case isIgnored:
			g.hidden = append(g.hidden, file.Name)
		case targets[i] == "" || !manifest.IsInside(targets[i], at.boundary):
			g.hidden, g.badLinks = append(g.hidden, file.Name), append(g.badLinks, source{File: file, inChart: name})
		case strings.HasSuffix(name, "/"):
			g.walk(ctx, at, name, targets[i])
		case isChartRoot(name):
			g.unpack(ctx, at, name)
		default:
			g.sources = append(g.sources, source{file, len(g.sources), at.prefix + name, g.read(file)})
		}
	}
	if isChartRoot(dir) {
		g.addLocalDependencies(ctx, at, dir)
	}
}

func (g *gatherer) ignored(ctx context.Context, at place, names []string) []bool {
	if at.isPackage || g.session.Runner == nil || len(names) == 0 {
		return make([]bool, len(names))
	}
	answer, err := g.session.Call(ctx, request{Rules: at.rules, Paths: names})
	if err != nil {
		g.isStopped = true
		g.diags.Errorf(diag.Position{File: g.name}, "%v; a chart's folder crds, named as the input, needs no engine", err)
	} else if answer.Error != "" {
		g.diags.Errorf(diag.Position{File: at.file(".helmignore").Name}, "Helm cannot read this: %s", answer.Error)
	}
	return answer.IsIgnored
}

func (g *gatherer) read(file manifest.File) []byte {
	content, err := file.Read()
	if err == nil {
		content, err = yamltree.DecodeText(content)
	}
	if err != nil {
		g.diags.Errorf(diag.Position{File: file.Name}, "%v", err)
	} else if manifest.IsLFSPointer(content) && (manifest.HasExtension(file.Name) || path.Ext(file.Name) == ".tpl") {
		g.diags.Errorf(diag.Position{File: file.Name, Line: 1}, manifest.LFSAdvice)
	}
	return content
}

func (g *gatherer) unpack(ctx context.Context, at place, name string) {
	tree, err := at.tree.Unpack(path.Join(at.dir, name))
	if err != nil {
		g.diags.Errorf(diag.Position{File: at.file(name).Name}, "%v", err)
		return
	}
	for _, dir := range append(tree.List("."), ".") {
		if hasChart(tree, dir) {
			g.chart(ctx, place{tree: tree, dir: dir, prefix: at.prefix + name + ".d/", boundary: ".", inRepository: true, isPackage: true})
			return
		}
	}
	g.diags.Errorf(diag.Position{File: at.file(name).Name}, "the archive holds no chart")
}

// addLocalDependencies does for file:// repositories what helm dependency build would. Helm reports a Chart.yaml that does not parse.
func (g *gatherer) addLocalDependencies(ctx context.Context, at place, dir string) {
	var own struct {
		Dependencies []struct{ Name, Repository string }
	}
	present, prefix := map[string]bool{}, at.prefix+dir
	for _, s := range g.sources {
		var subchart struct{ Name string }
		if s.inChart == prefix+ChartFile || s.inChart == prefix+"requirements.yaml" {
			_ = yaml.Unmarshal(s.text, &own)
		} else if path.Dir(path.Dir(s.inChart)) == prefix+"charts" && path.Base(s.inChart) == ChartFile && yaml.Unmarshal(s.text, &subchart) == nil {
			present[subchart.Name] = true
		}
	}
	for _, wanted := range own.Dependencies {
		target, isLocal := strings.CutPrefix(wanted.Repository, "file://")
		if !path.IsAbs(target) {
			target = path.Join(at.dir, dir, target)
		}
		other := at
		other.dir, _, _ = at.tree.Stat(target)
		if !isLocal || present[wanted.Name] || !hasChart(at.tree, target) || slices.Contains(at.above, other.dir) {
			continue
		}
		if !manifest.IsInside(other.dir, at.boundary) {
			if other.boundary = other.dir; at.inRepository {
				g.diags.Errorf(diag.Position{File: at.file(dir + ChartFile).Name}, "the dependency %s is outside the repository; run `helm dependency build`", wanted.Name)
				continue
			}
		}
		present[wanted.Name], other.prefix = true, prefix+"charts/local-"+path.Base(wanted.Name)+".d/"
		g.chart(ctx, other)
	}
}

package source

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/helm"
	"github.com/crdloom/crdloom/internal/input/kustomize"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// listing is the files that an input names, before charts and kustomizations apply.
type listing struct {
	entries []entry
	// tree has those files and all around them. It is nil for a file that stands alone.
	tree manifest.Tree
	// root is the path in tree that the input names.
	root string
	// isPackedChart says that the input is a chart's archive, as helm package makes it.
	isPackedChart bool
}

func alone(file File) listing { return listing{entries: []entry{{File: file}}} }

func isChartFile(name string) bool { return path.Base(name) == helm.ChartFile }

// kustomizationOf returns the folder of a kustomization file. On disk that may be a link to a file of any name.
func kustomizationOf(e entry) (dir string, ok bool) {
	if e.Path != "" && kustomize.IsFile(filepath.Base(e.Path)) {
		return filepath.ToSlash(realPath(filepath.Dir(e.Path))), true
	}
	return path.Dir(e.path), kustomize.IsFile(e.path)
}

func hasProjects(entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return isChartFile(e.path) || kustomize.IsFile(e.path) })
}

// expand puts what charts and kustomizations make in the place of the files
// that they are made of.
func (r resolver) expand(ctx context.Context, input listing) []File {
	files := map[string]File{}
	var charts, kustomizations []string
	for _, entry := range input.entries {
		// A patch is still no object when its kustomization is left out.
		if r.excludes(input, entry.Name) && !r.MarksUnbuilt {
			continue
		}
		if isChartFile(entry.path) {
			charts = append(charts, path.Dir(entry.path))
		} else if dir, ok := kustomizationOf(entry); ok {
			kustomizations = append(kustomizations, dir)
		}
		// A walk lists packed charts only for the sake of the chart around them.
		if !entry.Found || !hasExtension(entry.path, ".tgz") {
			files[entry.ID] = entry.File
		}
	}
	folder := manifest.Folder{Tree: input.tree, Root: input.root, Files: files, Diags: r.diags, Excludes: func(name string) bool { return r.excludes(input, name) }}
	r.Helm.IsPackage = input.isPackedChart
	switch {
	case input.tree == nil:
	case r.PlainObjects:
		dropTemplates(files, input, charts)
	case r.MarksUnbuilt:
		markCharts(folder, input, charts)
		kustomize.MarkParts(folder, kustomizations)
	case r.AllObjects:
		if len(charts) > 0 {
			r.Helm.AllObjects, r.Helm.APIVersions = true, r.APIVersions()
			helm.Apply(ctx, folder, charts, r.Helm, r.engines)
		}
		kustomize.BuildAll(ctx, folder, kustomizations, r.engines)
		dropUninstalled(folder, slices.Concat(charts, kustomizations))
	default:
		helm.Apply(ctx, folder, charts, r.Helm, r.engines)
		kustomize.Apply(ctx, folder, kustomizations, r.engines)
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(files)), func(file File) bool { return r.excludes(input, file.Name) })
}

// dropTemplates leaves out the templates of charts that would need rendering.
func dropTemplates(files map[string]File, input listing, charts []string) {
	for _, entry := range input.entries {
		if isTemplate(entry, charts) {
			delete(files, entry.ID)
		}
	}
}

func isTemplate(e entry, charts []string) bool {
	if !slices.ContainsFunc(charts, func(dir string) bool { return strings.HasPrefix(e.path, path.Join(dir, "templates")+"/") }) {
		return false
	}
	content, _ := e.Read()
	return bytes.Contains(content, []byte("{{"))
}

// markCharts marks the templates of charts as Unbuilt, and their files that hold no object, such as values.
func markCharts(folder manifest.Folder, input listing, charts []string) {
	// A chart comes before those inside it.
	slices.Sort(charts)
	for _, entry := range input.entries {
		file, isListed := folder.Files[entry.ID]
		i := slices.IndexFunc(charts, func(dir string) bool { return dir == "." || strings.HasPrefix(entry.path, dir+"/") })
		if isListed && i >= 0 && (isTemplate(entry, charts) || holdsNoObject(file)) {
			file.Unbuilt, file.Project = manifest.Chart, folder.Tree.File(charts[i]).Name
			folder.Files[entry.ID] = file
		}
	}
}

// holdsNoObject is false of a file that cannot be read.
func holdsNoObject(file File) bool {
	var hasObject atomic.Bool
	var problems diag.List
	Manifests(file, &problems, func(document *yaml.Node) {
		if hasKind(document) && yamltree.Get(document, "apiVersion") != nil {
			hasObject.Store(true)
		}
	})
	return !hasObject.Load() && !problems.HasErrors()
}

// dropUninstalled leaves out what a walk has found beside a chart or a kustomization, and is no part of
// it, such as more values or a spare patch. It warns of the files that may hold objects.
func dropUninstalled(folder manifest.Folder, projects []string) {
	var names []string
	for _, dir := range projects {
		project := folder.Tree.File(dir).Name
		for id, file := range folder.Files {
			if !file.Found || file.Project != "" || !manifest.IsBelow(file.Name, project) {
				continue
			}
			delete(folder.Files, id)
			if content, err := file.Read(); err != nil || bytes.Contains(bytes.ReplaceAll(content, []byte{0}, nil), []byte("apiVersion")) {
				names = append(names, file.Name)
				folder.Diags.Detailf(diag.Position{File: file.Name}, "the file is not installed")
			}
		}
	}
	if len(names) > 0 && !folder.Diags.HasErrors() {
		folder.Diags.Warnf(diag.Position{}, "passing over what the chart or kustomization around it does not install: %s; to check such a file, name it", manifest.Summary(names))
	}
}

// excludes reports whether ExcludePaths leaves out a file, or a folder above it.
// A pattern may start anywhere inside the input, or from BaseDir.
func (r resolver) excludes(input listing, name string) bool {
	if len(r.ExcludePaths) == 0 {
		return false
	}
	inside := ""
	if input.tree != nil {
		root := input.tree.File(input.root).Name
		if relative, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(relative) {
			inside = filepath.ToSlash(relative)
		}
	}
	whole := []string{filepath.ToSlash(filepath.Clean(name))}
	if relative, err := filepath.Rel(r.fromBase("."), name); err == nil {
		whole = append(whole, filepath.ToSlash(relative))
	}
	excluded := false
	for _, written := range r.ExcludePaths {
		pattern := path.Clean(filepath.ToSlash(written)) + "/**"
		matches := func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
		if slices.ContainsFunc(whole, matches) || inside != "" && doublestar.MatchUnvalidated("**/"+strings.TrimPrefix(pattern, "/"), inside) {
			r.UsedExcludePaths.Store(written, true)
			excluded = true
		}
	}
	return excluded
}

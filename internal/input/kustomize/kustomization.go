package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsFile reports whether a path is that of a kustomization.
func IsFile(name string) bool { return slices.Contains(fileNames, path.Base(name)) }

// kustomization is what a folder's kustomization file lists. That serves to rank copies
// and to find positions. It has no say in what a build reads or gives.
type kustomization struct {
	dir, name string
	file      manifest.File
	root      *yaml.Node
	// configs are the files of transformers, generators and validators.
	resources, patches, configs []*source
	// bases include components. parts also include the folders of configs.
	bases, parts []*kustomization
	hasPatches   bool
	// faults are its own. They are reported if a build fails, since kustomize's messages have no lines.
	faults    []diag.Diagnostic
	isLoading bool
}

// loader reads each kustomization of an input once.
type loader struct {
	manifest.Folder
	// top is the root of the repository, or else of the input.
	top          string
	isRepository bool
	loaded       map[string]*kustomization
	sources      map[string]*source
	problems     diag.List
}

// open returns the kustomizations in some folders of an input, each before those below it. The caller must report.
func open(folder manifest.Folder, dirs []string) (*loader, []*kustomization) {
	l := &loader{Folder: folder, loaded: map[string]*kustomization{}, sources: map[string]*source{}}
	l.top, l.isRepository = folder.Tree.Repository(folder.Root)
	l.top = cmp.Or(l.top, folder.Root)
	var listed []*kustomization
	var outside []string
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if _, _, err := l.stat(dir); err != nil {
			outside = append(outside, dir)
			continue
		}
		// A chart's .helmignore may have taken it out.
		if k := l.load(dir); k != nil && folder.Files[k.file.ID].Read != nil && !k.isManifest() {
			listed = append(listed, k)
		}
	}
	slices.SortStableFunc(listed, func(a, b *kustomization) int { return cmp.Compare(len(a.dir), len(b.dir)) })
	for _, k := range listed {
		l.dropLinked(k)
	}
	for _, dir := range outside {
		if file, isListed := folder.Files[folder.Tree.File(l.fileIn(dir)).ID]; isListed {
			l.problems.Warnf(diag.Position{File: file.Name}, "this is not built, since a link to it leads out of the repository; name its folder as an input")
		}
	}
	return l, listed
}

// report leaves out the warnings if there is an error, since they mostly repeat it.
func (l *loader) report() {
	if l.problems.HasErrors() {
		l.Diags.Add(l.problems.Errors()...)
	} else {
		l.Diags.Add(l.problems.Sorted()...)
	}
}

// fileIn returns the path of a folder's kustomization file, or "".
func (l *loader) fileIn(dir string) string {
	for _, name := range fileNames {
		if _, isDir, ok := l.Tree.Stat(path.Join(dir, name)); ok && !isDir {
			return path.Join(dir, name)
		}
	}
	return ""
}

// load returns nil for a folder that has no kustomization.
func (l *loader) load(dir string) *kustomization {
	if known, ok := l.loaded[dir]; ok {
		return known
	}
	own := l.fileIn(dir)
	if own == "" {
		return nil
	}
	k := &kustomization{dir: dir, name: l.Tree.File(dir).Name, file: l.Tree.File(own), isLoading: true}
	l.loaded[dir] = k
	var problems diag.List
	if _, _, err := l.find(dir, path.Base(own)); err != nil {
		problems.Errorf(diag.Position{File: k.file.Name}, "%v", err)
	} else if roots := parse(k.file, &problems); len(roots) > 0 {
		k.root = roots[0]
	}
	k.faults = problems.Errors()
	for key, value := range yamltree.Pairs(k.root) {
		for _, item := range value.Content {
			// kustomize takes its keys in any letter case.
			l.item(k, strings.ToLower(key.Value), item)
		}
	}
	k.isLoading = false
	return k
}

func (l *loader) item(k *kustomization, key string, item *yaml.Node) {
	switch key {
	case "resources", "bases", "components":
		if base := l.follow(k, item, &k.resources); base != nil {
			k.bases = append(k.bases, base)
		}
	case "patches", "patchesjson6902", "patchesstrategicmerge", "replacements":
		k.hasPatches = true
		l.follow(k, cmp.Or(yamltree.Get(item, "path"), item), &k.patches)
	case "transformers", "generators", "validators":
		k.hasPatches = true
		if configs := l.follow(k, item, &k.configs); configs != nil {
			k.configs = append(k.configs, configs.sources()...)
		}
	case "helmcharts", "helmchartinflationgenerator":
		chart := cmp.Or(yamltree.Text(item, "name"), yamltree.Text(item, "chartName"))
		k.faultf(item, "the chart %s would need the helm program, and no program is run; name the chart as an input, or pipe in `kubectl kustomize --enable-helm`", chart)
	}
}

// follow adds the file that an item names to a list, or returns the kustomization that it names.
func (l *loader) follow(k *kustomization, item *yaml.Node, files *[]*source) *kustomization {
	// A patch or a config may stand in the place of its path.
	if item.Kind != yaml.ScalarNode || yamltree.IsNull(item) || strings.ContainsAny(item.Value, "\n{") || strings.Contains(item.Value, ": ") {
		return nil
	}
	name, isDir, err := l.find(k.dir, item.Value)
	if err != nil {
		k.faultf(item, "%v", err)
		// A file of the input that kubectl refuses still shows what the build would have been of.
		if name == "" || !manifest.IsInside(name, l.top) {
			return nil
		}
	}
	if !isDir {
		if l.sources[name] == nil {
			l.sources[name] = newSource(l.Tree.File(name))
		}
		*files = append(*files, l.sources[name])
		return nil
	}
	switch other := l.load(name); {
	case other == nil:
		k.faultf(item, "the folder %s has no kustomization.yaml", item.Value)
	case other.isLoading:
		k.faultf(item, "%s includes this kustomization in turn", item.Value)
	default:
		k.parts = append(k.parts, other)
		return other
	}
	return nil
}

func (k *kustomization) faultf(at *yaml.Node, format string, args ...any) {
	k.faults = append(k.faults, diag.Diagnostic{Position: yamltree.Position(k.file.Name, at), Message: fmt.Sprintf(format, args...)})
}

func (k *kustomization) isComponent() bool { return yamltree.Text(k.root, "kind") == "Component" }

// isManifest reports whether the file has only the name of a kustomization. Flux has a kind of that name.
func (k *kustomization) isManifest() bool {
	group, _, _ := strings.Cut(yamltree.Text(k.root, "apiVersion"), "/")
	return group == "kustomize.toolkit.fluxcd.io" || group == "apiextensions.k8s.io"
}

// closure returns the kustomization and all that it includes, each once.
func (k *kustomization) closure() []*kustomization {
	all := []*kustomization{k}
	for i := 0; i < len(all); i++ {
		for _, other := range all[i].parts {
			if !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	return all
}

// sources returns the files that the closure lists, each once.
func (k *kustomization) sources() []*source {
	var all []*source
	for _, part := range k.closure() {
		all = append(all, slices.Concat(part.resources, part.patches, part.configs)...)
	}
	slices.SortFunc(all, func(a, b *source) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(all)
}

// eachString visits the keys and values of a kustomization and of its configs, where all its paths are.
func (k *kustomization) eachString(visit func(text string, at diag.Position)) {
	var walk func(nodes []*yaml.Node, file string)
	walk = func(nodes []*yaml.Node, file string) {
		for _, node := range nodes {
			if node.Kind == yaml.ScalarNode && node.Value != "" {
				visit(node.Value, yamltree.Position(file, node))
			}
			walk(slices.Concat(node.Content, parseInline(node, file)), file)
		}
	}
	if k.root != nil {
		walk(k.root.Content, k.file.Name)
	}
	for _, config := range k.configs {
		walk(parse(config.File, new(diag.List)), config.Name)
	}
}

// withoutKey returns the path of a generator's file, which may be written KEY=PATH.
func withoutKey(text string) string {
	if key, name, ok := strings.Cut(text, "="); ok && !strings.Contains(key, "/") {
		return name
	}
	return text
}

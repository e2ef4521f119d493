package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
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

// kustomization is a folder's kustomization file, and what that refers to.
type kustomization struct {
	dir, name string
	file      manifest.File
	root      *yaml.Node
	// These are paths of files. definitions are the resources that may hold CRDs.
	resources, definitions, patches []string
	// bases include components, but not the folders that only configure transformers.
	bases []*kustomization
	// inputs are the paths of all files that it may read itself, and folders those of the kustomizations.
	inputs  []string
	folders map[string]*kustomization
	// hasCRDs covers its bases too, and changesCRDs its components.
	hasCRDs, changesCRDs bool
	// faults are its own, and would keep it from being built.
	faults    []diag.Diagnostic
	isLoading bool
}

// loader reads each kustomization of a tree once.
type loader struct {
	tree   manifest.Tree
	loaded map[string]*kustomization
	// allObjects takes every resource for a definition, so that it is traced.
	allObjects bool
}

// load returns nil for a folder that has no kustomization.
func (l *loader) load(dir string) *kustomization {
	if known, ok := l.loaded[dir]; ok {
		return known
	}
	index := slices.IndexFunc(fileNames, func(name string) bool {
		_, isDir, ok := l.tree.Stat(path.Join(dir, name))
		return ok && !isDir
	})
	if index < 0 {
		return nil
	}
	own := path.Join(dir, fileNames[index])
	k := &kustomization{dir: dir, name: l.tree.File(dir).Name, file: l.tree.File(own), inputs: []string{own}, folders: map[string]*kustomization{}, isLoading: true}
	l.loaded[dir] = k
	var problems diag.List
	if roots := parse(k.file, &problems); len(roots) > 0 {
		k.root = roots[0]
	}
	k.faults = problems.Errors()
	for key, value := range yamltree.Pairs(k.root) {
		// kustomize takes its keys in any letter case.
		l.field(k, strings.ToLower(key.Value), value)
	}
	k.isLoading = false
	return k
}

func (l *loader) field(k *kustomization, key string, value *yaml.Node) {
	for _, item := range value.Content {
		switch key {
		case "resources", "bases", "components":
			l.resource(k, item)
		case "patches", "patchesjson6902", "patchesstrategicmerge":
			l.patch(k, item)
		case "helmcharts", "helmchartinflationgenerator":
			chart := cmp.Or(yamltree.Text(item, "name"), yamltree.Text(item, "chartName"))
			k.faultf(item, "the chart %s would need the helm program, and no program is run; name the chart as an input, or pipe in `kubectl kustomize --enable-helm`", chart)
		case "replacements", "transformers", "generators", "validators":
			k.changesCRDs, k.hasCRDs = true, k.hasCRDs || key == "generators"
			l.mentions(k, item, true)
		default:
			l.mentions(k, item, false)
		}
	}
}

func (k *kustomization) faultf(at *yaml.Node, format string, args ...any) {
	k.faults = append(k.faults, diag.Diagnostic{Position: yamltree.Position(k.file.Name, at), Message: fmt.Sprintf(format, args...)})
}

func isRemote(reference string) bool {
	host, _, _ := strings.Cut(reference, "/")
	return strings.Contains(host, ":") || strings.EqualFold(host, "github.com")
}

// find returns the path that an item of a list refers to, or reports why it has none.
func (l *loader) find(k *kustomization, item *yaml.Node) (name string, isDir, ok bool) {
	name = path.Join(k.dir, item.Value)
	_, isDir, ok = l.tree.Stat(name)
	switch {
	case item.Kind != yaml.ScalarNode || yamltree.IsNull(item) || path.IsAbs(item.Value):
		k.faultf(item, "this must be a path from the kustomization's folder")
	case isRemote(item.Value):
		k.faultf(item, "%s is remote, and is not fetched, since nothing would pin it; name it as an input of its own, or pipe in `kubectl kustomize`", withoutCredentials(item.Value))
	case !ok:
		k.faultf(item, "%s does not exist%s", item.Value, diag.Suggest(path.Base(name), l.tree.List(path.Dir(name))))
	default:
		return name, isDir, true
	}
	return "", false, false
}

func withoutCredentials(address string) string {
	address, query, _ := strings.Cut(address, "?")
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") {
			address = scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
		}
	}
	if strings.HasPrefix(query, "ref=") {
		ref, _, _ := strings.Cut(query, "&")
		return address + "?" + ref
	}
	return address
}

func (l *loader) resource(k *kustomization, item *yaml.Node) {
	name, isDir, ok := l.find(k, item)
	if !ok {
		return
	}
	if !isDir {
		k.resources, k.inputs = append(k.resources, name), append(k.inputs, name)
		if l.allObjects || l.namesDefinition(name) {
			k.definitions, k.hasCRDs = append(k.definitions, name), true
		}
	} else if base := l.folder(k, name, item); base != nil {
		k.bases = append(k.bases, base)
		k.hasCRDs = k.hasCRDs || base.hasCRDs
		k.changesCRDs = k.changesCRDs || base.isComponent() && base.changesCRDs
	}
}

func (l *loader) folder(k *kustomization, name string, item *yaml.Node) *kustomization {
	resolved, _, _ := l.tree.Stat(name)
	switch other := l.load(resolved); {
	case other == nil:
		k.faultf(item, "the folder %s has no kustomization.yaml", item.Value)
	case other.isLoading:
		k.faultf(item, "%s includes this kustomization in turn", item.Value)
	default:
		k.folders[name] = other
		return other
	}
	return nil
}

func (k *kustomization) isComponent() bool { return yamltree.Text(k.root, "kind") == "Component" }

func (l *loader) namesDefinition(name string) bool {
	content, err := l.tree.File(name).Read()
	return err != nil || manifest.NamesDefinition(content) || manifest.IsLFSPointer(content)
}

// patch reads an item that is a path, the patch itself, or a mapping with either and a target.
func (l *loader) patch(k *kustomization, item *yaml.Node) {
	reference, isForCRD := yamltree.Get(item, "path"), manifest.NamesDefinition([]byte(yamltree.Text(item, "patch")+item.Value))
	if item.Kind == yaml.ScalarNode && !strings.Contains(item.Value, ": ") {
		reference = item
	}
	if reference != nil {
		if name, _, ok := l.find(k, reference); ok {
			k.patches, k.inputs = append(k.patches, name), append(k.inputs, name)
			isForCRD = l.namesDefinition(name)
		}
	}
	if target := yamltree.Get(item, "target"); target != nil {
		kind, err := regexp.Compile("^(?:" + cmp.Or(yamltree.Text(target, "kind"), ".*") + ")$")
		isForCRD = err != nil || slices.ContainsFunc([]string{"Custom", "Composite", "Managed"}, func(sort string) bool { return kind.MatchString(sort + "ResourceDefinition") })
	}
	k.changesCRDs = k.changesCRDs || isForCRD
}

// mentions takes each string in the other fields for a path if there is such a
// file. That covers generators, schemas and fields to come.
func (l *loader) mentions(k *kustomization, node *yaml.Node, isConfig bool) {
	for _, child := range node.Content {
		l.mentions(k, child, false)
	}
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		return
	}
	if isConfig && strings.Contains(node.Value, "\n") {
		for _, inline := range yamltree.NewSpan("", []byte(node.Value)).Parse(new(diag.List)) {
			l.mentions(k, inline, false)
		}
		return
	}
	// A generator's file may be written KEY=PATH.
	name := path.Join(k.dir, node.Value[strings.IndexByte(node.Value, '=')+1:])
	switch _, isDir, ok := l.tree.Stat(name); {
	case !ok && isConfig:
		l.find(k, node)
	case !ok || slices.Contains(k.inputs, name):
	case isDir && isConfig:
		if configs := l.folder(k, name, node); configs != nil {
			for _, resource := range configs.resources {
				l.mentionsIn(k, resource)
			}
		}
	case !isDir:
		if k.inputs = append(k.inputs, name); isConfig {
			l.mentionsIn(k, name)
		}
	}
}

func (l *loader) mentionsIn(k *kustomization, config string) {
	for _, root := range parse(l.tree.File(config), new(diag.List)) {
		l.mentions(k, root, false)
	}
}

// closure returns the kustomization and all that it includes, each once.
func (k *kustomization) closure() []*kustomization {
	all := []*kustomization{k}
	for i := 0; i < len(all); i++ {
		for _, other := range all[i].folders {
			if !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	slices.SortFunc(all[1:], func(a, b *kustomization) int { return cmp.Compare(a.dir, b.dir) })
	return all
}

func read(file manifest.File) ([]byte, error) {
	content, err := file.Read()
	if err != nil {
		return nil, err
	}
	text, err := yamltree.DecodeText(content)
	return yamltree.TrimDocumentMarks(text), err
}

func parse(file manifest.File, diags *diag.List) []*yaml.Node {
	content, err := read(file)
	if err != nil {
		diags.Errorf(diag.Position{File: file.Name}, "%v", err)
	} else if manifest.IsLFSPointer(content) {
		diags.Errorf(diag.Position{File: file.Name, Line: 1}, manifest.LFSAdvice)
	}
	var roots []*yaml.Node
	for document := range yamltree.NewSpan(file.Name, content).Documents() {
		roots = append(roots, document.Parse(diags)...)
	}
	return roots
}

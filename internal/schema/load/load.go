// Package load turns input files into the model. Files go in, and are parsed once.
// From those, a filter selects a model, with one choice between the copies of each CRD.
package load

import (
	"maps"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/definition"
	"github.com/crdloom/crdloom/internal/schema/openapi"
	"github.com/crdloom/crdloom/internal/schema/xrd"
)

// ExcludeAdvice follows the errors in a file that the user did not name.
const ExcludeAdvice = "to leave out a file or folder of an input, use --exclude-path, or excludePaths in the config"

// File is what one input file holds. Its YAML tree is gone by then, which
// is what keeps a large run's memory low.
type File struct {
	Source      *source.File
	Definitions []*Definition
	// patches are documents of a CRD's kind that have only a part of one.
	patches []partialCRD
	// others has the kind of every document that defines none.
	others      []string
	diagnostics []diag.Diagnostic
	// isUnreadable says that a walk has found it, and that it neither parses nor names a CRD.
	isUnreadable bool
}

// partialCRD is a part of a CRD that no kustomization has applied.
type partialCRD struct {
	crd         string
	at          diag.Position
	hasVersions bool
	// faults are what it has if it is taken for a CRD.
	faults []diag.Diagnostic
}

// Definition is one CRD, XRD or OpenAPI document, as one file has it.
type Definition struct {
	Source *source.File
	Kinds  []*schema.Kind
	// documents are set only if Parse is to keep them.
	documents []definition.Document
}

// CRDs are the selected kinds of some files.
type CRDs struct {
	*schema.API
	// Documents are the CRDs as they are written, if Parse has kept those.
	Documents []definition.Document
}

// Selection says which kinds to take.
type Selection struct {
	schema.Filter
	// Suggest, if set, says how to give one input in the place of some others.
	Suggest func(input string, replaced map[string]bool) string
}

// FilterOf returns the patterns of a selection.
func FilterOf(selection config.Selection) schema.Filter {
	filter := schema.Filter{Include: config.Values(selection.Include), Exclude: config.Values(selection.Exclude), Positions: map[string]diag.Position{}}
	for _, pattern := range slices.Concat(selection.Include, selection.Exclude) {
		filter.Positions[pattern.Value] = pattern.Pos
	}
	return filter
}

// Parse reads files. What is wrong with them is reported by Select. done, if set,
// is called from any goroutine as each file ends.
func Parse(files []source.File, keepsDocuments bool, done func()) []File {
	return parallel.Map(files, func(file source.File) File {
		if done != nil {
			defer done()
		}
		return parseFile(&file, keepsDocuments)
	})
}

// Select makes the model of some files. It does not mind a pattern that matches nothing.
func Select(files []File, selection Selection, diags *diag.List) CRDs {
	copies := dropOutranked(copiesByKind(files), diags)
	// What else is wrong will mostly be gone once the user has chosen a place.
	if reportConflicts(copies, selection, diags) {
		return CRDs{API: new(schema.API)}
	}
	reportFiles(files, diags)
	crds := CRDs{API: schema.Merge(distinctKinds(copies), selection.Filter, diags)}
	for _, d := range definitionsOf(copies) {
		crds.Documents = append(crds.Documents, d.documents...)
	}
	if len(crds.Known) == 0 && !diags.HasErrors() {
		var sources []source.File
		var others []string
		for _, file := range files {
			sources, others = append(sources, *file.Source), append(others, file.others...)
		}
		diags.Errorf(diag.Position{}, "no CustomResourceDefinition found: %s", DescribeFinds(sources, others))
	}
	return crds
}

// Preferred returns the CRDs and XRDs that Select would choose from, once charts and kustomizations have ruled out others.
func Preferred(files []File, diags *diag.List) []*Definition {
	return slices.DeleteFunc(definitionsOf(dropOutranked(copiesByKind(files), diags)), func(d *Definition) bool { return d.Kinds[0].Published })
}

func parseFile(file *source.File, keepsDocuments bool) File {
	var mu sync.Mutex
	parsed, diags := File{Source: file}, new(diag.List)
	parsed.isUnreadable = !source.Objects(*file, diags, func(document *yaml.Node) {
		var one File
		lookalike := openapi.Lookalike(document)
		switch isCRD, isXRD := schema.IsCRD(document), xrd.Is(document); {
		case (isCRD || isXRD) && file.Found && schema.IsPatch(document):
			var faults diag.List
			decodeDefinition(file.Name, document, &faults)
			one.patches = []partialCRD{{
				crd: yamltree.Text(document, "metadata", "name"), at: yamltree.Position(file.Name, document),
				hasVersions: yamltree.Get(document, "spec", "versions") != nil, faults: faults.Sorted(),
			}}
		case isCRD && file.Found && schema.IsStray(file.Name, document):
			diags.Notef(yamltree.Position(file.Name, document), "passing over a CRD that controller-gen has written without a group")
		case isCRD || isXRD:
			one.Definitions = []*Definition{{Source: file, Kinds: decodeDefinition(file.Name, document, diags)}}
			if keepsDocuments {
				one.Definitions[0].documents = definition.Read(document)
			}
		case openapi.Is(document):
			one.Definitions = []*Definition{{Source: file, Kinds: openapi.Decode(file.Name, document, diags)}}
			one.others = []string{"OpenAPI document without Kubernetes kinds"}
		case lookalike != "" && file.Found:
			diags.Notef(diag.Position{File: file.Name}, "passing over the file: %s", lookalike)
		case lookalike != "":
			diags.Errorf(yamltree.Position(file.Name, document), "%s", lookalike)
		default:
			schema.CheckOther(file.Name, document, diags)
			one.others = []string{yamltree.Text(document, "kind")}
		}
		mu.Lock()
		defer mu.Unlock()
		parsed.Definitions, parsed.patches = append(parsed.Definitions, one.Definitions...), append(parsed.patches, one.patches...)
		parsed.others = append(parsed.others, one.others...)
	})
	parsed.diagnostics = diags.Sorted()
	return parsed
}

func decodeDefinition(file string, document *yaml.Node, diags *diag.List) []*schema.Kind {
	if xrd.Is(document) {
		return xrd.Decode(file, document, diags)
	}
	return schema.Decode(file, document, diags)
}

// reportFiles reports what is wrong with the files themselves, and what is passed over.
func reportFiles(parsed []File, diags *diag.List) {
	defined := map[string]bool{}
	for _, file := range parsed {
		for _, d := range file.Definitions {
			for _, kind := range d.Kinds {
				defined[kind.Plural+"."+kind.Group] = true
			}
		}
	}
	var unreadable []string
	for _, file := range parsed {
		var own diag.List
		own.Add(file.diagnostics...)
		isUnlisted := slices.ContainsFunc(slices.Collect(maps.Values(file.Source.Ranks)), func(rank int) bool { return rank > 0 })
		for _, p := range file.patches {
			switch {
			case defined[p.crd] && (!p.hasVersions || isUnlisted):
				own.Detailf(p.at, "passing over a patch that no kustomization applies")
			case defined[p.crd] || isUnlisted:
				own.Warnf(p.at, "passing over a part of the CRD %s, which no kustomization applies as a patch", p.crd)
			default:
				// This may be a CRD that was cut short.
				own.Add(p.faults...)
			}
		}
		diags.Add(own.Sorted()...)
		if own.HasErrors() && file.Source.Found {
			diags.Notef(diag.Position{}, ExcludeAdvice)
		}
		if file.isUnreadable {
			unreadable = append(unreadable, file.Source.Name)
		}
	}
	if len(unreadable) > 0 {
		diags.Notef(diag.Position{}, "passing over what is not valid YAML and names no CRD: %s; --verbose says why", manifest.Summary(unreadable))
	}
}

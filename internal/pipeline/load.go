package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/xrd"
)

const excludeAdvice = "to leave out a file or folder of an input, use --exclude-path, or excludePaths in the config"

// parsedFile is what one input file holds. Its YAML tree is gone by then, which
// is what keeps a large run's memory low.
type parsedFile struct {
	file        *source.File
	definitions []*parsedCRD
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

// readAPI makes the model of the job's files.
func (j *Job) readAPI() *schema.API {
	step := j.counter("reading", len(j.Files))
	parsed := parallel.Map(j.Files, func(file source.File) parsedFile {
		defer step()
		return parseFile(&file)
	})
	var definitions []*parsedCRD
	var others []string
	for _, file := range parsed {
		definitions, others = append(definitions, file.definitions...), append(others, file.others...)
	}
	copies := dropOutranked(copiesByKind(definitions), j.Diags)
	// What else is wrong will mostly be gone once the user has chosen a place.
	if j.reportConflicts(copies) {
		return new(schema.API)
	}
	j.reportFiles(parsed, definitions)
	api := schema.Merge(distinctKinds(copies), j.Filter, j.Diags)
	switch {
	case len(api.Known) > 0:
		j.Filter.Check(api.Known, j.Diags)
	case !j.Diags.HasErrors():
		j.Diags.Errorf(diag.Position{}, "no CustomResourceDefinition found: %s", describeFinds(j.Files, others))
	}
	return api
}

func parseFile(file *source.File) parsedFile {
	var mu sync.Mutex
	parsed, diags := parsedFile{file: file}, new(diag.List)
	parsed.isUnreadable = !source.Objects(*file, diags, func(document *yaml.Node) {
		var one parsedFile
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
			one.definitions = []*parsedCRD{{file: file, kinds: decodeDefinition(file.Name, document, diags)}}
		default:
			schema.CheckOther(file.Name, document, diags)
			one.others = []string{yamltree.Text(document, "kind")}
		}
		mu.Lock()
		defer mu.Unlock()
		parsed.definitions, parsed.patches = append(parsed.definitions, one.definitions...), append(parsed.patches, one.patches...)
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
func (j *Job) reportFiles(parsed []parsedFile, definitions []*parsedCRD) {
	defined := map[string]bool{}
	for _, d := range definitions {
		for _, kind := range d.kinds {
			defined[kind.Plural+"."+kind.Group] = true
		}
	}
	var unreadable []string
	for _, file := range parsed {
		var own diag.List
		own.Add(file.diagnostics...)
		isUnlisted := slices.ContainsFunc(slices.Collect(maps.Values(file.file.Ranks)), func(rank int) bool { return rank > 0 })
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
		if j.Diags.Add(own.Sorted()...); own.HasErrors() && file.file.Found {
			j.Diags.Notef(diag.Position{}, excludeAdvice)
		}
		if file.isUnreadable {
			unreadable = append(unreadable, file.file.Name)
		}
	}
	if len(unreadable) > 0 {
		j.Diags.Notef(diag.Position{}, "passing over what is not valid YAML and names no CRD: %s; --verbose says why", manifest.Summary(unreadable))
	}
}

// eachObject visits a user's own manifests, from any goroutine. kind is nil for
// one that is of no selected kind.
func (j *Job) eachObject(files []source.File, visit func(file string, document *yaml.Node, kind *schema.Kind)) {
	selected := map[string]*schema.Kind{}
	for kind := range j.API().Kinds() {
		selected[kind.String()] = kind
	}
	parallel.Each(files, func(file source.File) {
		content, err := file.Read()
		if err != nil {
			j.Diags.Errorf(diag.Position{File: file.Name}, "%v", err)
			return
		}
		source.Documents(file.Name, content, j.Diags, func(document *yaml.Node) {
			visit(file.Name, document, selected[yamltree.Text(document, "apiVersion")+"/"+yamltree.Text(document, "kind")])
		})
	})
}

func describeFinds(files []source.File, kinds []string) string {
	if len(files) == 0 {
		return "the inputs have no .yaml, .yml or .json file"
	}
	subject := fmt.Sprintf("the %d files read hold", len(files))
	if len(files) == 1 {
		subject = files[0].Name + " holds"
	}
	counts := map[string]int{}
	for _, kind := range kinds {
		counts[kind]++
	}
	var finds []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if kind == "" {
			finds = append(finds, fmt.Sprintf("%d with no kind", counts[kind]))
		} else {
			finds = append(finds, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	if len(finds) == 0 {
		return subject + " no Kubernetes objects"
	}
	return subject + " only other objects (" + strings.Join(finds, ", ") + ")"
}

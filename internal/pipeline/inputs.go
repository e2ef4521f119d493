package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// inputs are the CRDs of one selection. They are parsed when they are first needed,
// which in a rerun is never.
type inputs struct {
	files  []source.File
	filter schema.Filter
	// config is the project's, less the entries about kinds that only other inputs have.
	config *config.Config
	model  func() (load.CRDs, []diag.Diagnostic)
	// earlierNames is for the old side of a comparison: the names file as it was when these
	// inputs were current. If it is nil, both sides start from today's file.
	earlierNames []byte
	// earlierFacts is the same for the facts file of a Crossplane provider.
	earlierFacts []byte
}

// load returns the selected kinds, and reports the patterns that match none.
func (in *inputs) load(diags *diag.List) load.CRDs {
	crds := in.loadAny(diags)
	if len(crds.Known) > 0 {
		in.filter.Check(crds.Known, diags)
	}
	return crds
}

// loadAny is for a release that the patterns were not written for.
func (in *inputs) loadAny(diags *diag.List) load.CRDs {
	crds, diagnostics := in.model()
	diags.Add(diagnostics...)
	return crds
}

// known returns all kinds of the files, selected or not.
func (in *inputs) known() []schema.Names {
	crds, _ := in.model()
	return crds.Known
}

func matchesAny(pattern string, kinds []schema.Names) bool {
	return slices.ContainsFunc(kinds, func(kind schema.Names) bool { return kind.Matches(pattern) })
}

// inputsOf returns the inputs of each target. Targets that select the same share theirs.
func (p *Project) inputsOf(ctx context.Context, targets []target) []*inputs {
	var all []*inputs
	readings := map[string]bool{}
	for _, t := range targets {
		if len(t.selection.Inputs) == 0 {
			p.diags.Errorf(t.pos, "there is no input; name the files, folders or URLs that hold the CRDs")
		}
		all, readings[readingKey(t.selection)] = append(all, p.selectInputs(ctx, t.selection)), true
	}
	// This parses every input, which a rerun could otherwise skip.
	if len(readings) > 1 && p.Config.NamesKinds() && !p.diags.HasErrors() {
		var allKinds []schema.Names
		for _, in := range all {
			allKinds = append(allKinds, in.known()...)
		}
		// An entry that matches no kind at all stays, and is reported.
		for _, in := range all {
			in.config = p.Config.Without(func(pattern string) bool { return !matchesAny(pattern, in.known()) && matchesAny(pattern, allKinds) })
		}
	}
	return all
}

func (p *Project) selectInputs(ctx context.Context, selection config.Selection) *inputs {
	key := readingKey(selection) + listKey(selection.Include, selection.Exclude)
	if p.selected[key] == nil {
		p.selected[key] = p.inputsFrom(p.crdFiles(ctx, selection), p.parser(ctx, selection), selection)
	}
	return p.selected[key]
}

func (p *Project) inputsFrom(files []source.File, parse func() []load.File, selection config.Selection) *inputs {
	in := &inputs{files: files, filter: load.FilterOf(selection), config: p.Config}
	in.model = sync.OnceValues(func() (load.CRDs, []diag.Diagnostic) {
		var diags diag.List
		crds := load.Select(parse(), load.Selection{Filter: in.filter, Suggest: p.CommandFor}, &diags)
		return crds, diags.Sorted()
	})
	return in
}

// Parse returns what the files of a selection hold.
func (p *Project) Parse(ctx context.Context, selection config.Selection) []load.File {
	return p.parser(ctx, selection)()
}

func (p *Project) parser(ctx context.Context, selection config.Selection) func() []load.File {
	key := readingKey(selection)
	if p.parsers[key] == nil {
		files := p.crdFiles(ctx, selection)
		p.parsers[key] = sync.OnceValue(func() []load.File { return p.parse(files) })
	}
	return p.parsers[key]
}

func (p *Project) parse(files []source.File) []load.File {
	return load.Parse(files, p.KeepsDocuments, p.counter("reading", len(files)))
}

package migrate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// gatherCRDs settles the target's inputs and kinds. CRDs from outside the user's module
// are copied into it, so that gen run needs neither their source nor the network.
func (m *migration) gatherCRDs(ctx context.Context) {
	if m.existing >= 0 {
		m.before = m.readEarlierKinds(ctx, m.earlierSelection())
	}
	offered := m.offeredKinds(ctx)
	if m.diags.HasErrors() {
		return
	}
	gained := m.chooseKinds(ctx, offered)
	m.target.Exclude = m.neededExcludes(slices.Concat(m.before.known, offered))
	m.files = slices.Concat(m.before.files, m.ownFiles)
	for _, authors := range m.sources {
		m.copyCRDs(authors, gained)
	}
	if m.to != "" && !m.diags.HasErrors() {
		m.dropStalePatterns(kindsIn(m.files))
	}
	if m.diags.HasErrors() {
		return
	}
	_, edited, index := m.editConfig()
	if m.diags.HasErrors() {
		return
	}
	slices.SortStableFunc(m.files, func(a, b load.File) int { return cmp.Compare(a.Source.Name, b.Source.Name) })
	filter := load.FilterOf(edited.Targets[index].Destination().Or(edited.Selection))
	// Generating repeats the warnings, so only a failure is reported here.
	var faults diag.List
	if m.api = load.Select(m.files, load.Selection{Filter: filter}, &faults).API; len(m.api.Known) > 0 {
		filter.Check(m.api.Known, &faults)
	}
	if faults.HasErrors() {
		m.diags.Add(faults.Sorted()...)
	}
}

func kindsIn(files []load.File) (kinds []schema.Names) {
	for _, file := range files {
		for _, definition := range file.Definitions {
			for _, kind := range definition.Kinds {
				kinds = append(kinds, kind.Names)
			}
		}
	}
	return kinds
}

// offeredKinds gives each source the files that it has its CRDs in, and returns the kinds of those and of the user's own inputs.
func (m *migration) offeredKinds(ctx context.Context) (kinds []schema.Names) {
	if len(m.options.Inputs) > 0 {
		kinds = m.readGivenInputs(ctx)
	}
	for _, authors := range m.sources {
		switch {
		case len(m.options.Inputs) > 0 || authors.info == nil:
		case len(authors.Inputs) > 0:
			if m.to != "" {
				authors.moveInputs()
			}
			authors.offered = m.readInputs(ctx, authors.Inputs)
		case authors.earlier.Output == "" || authors.Copies != "":
			m.search(ctx, authors)
		case m.to != "" && m.hasKindsOf(authors):
			m.diags.Notef(authors.Pos, "no CRDs were copied from %s, so only its Go is followed; update your own inputs to %s", authors.Module, authors.Version)
		}
		for _, file := range authors.offered {
			for _, kind := range file.Kinds {
				kinds = append(kinds, kind.Names)
			}
		}
	}
	if len(kinds) > 0 || m.diags.HasErrors() || m.to == "" && slices.ContainsFunc(m.before.known, m.declares) {
		return kinds
	}
	for _, authors := range m.sources {
		if authors.isSearched {
			m.failf("%s has no CRD of these packages' kinds; give them as INPUT: a folder, the URL of a release's manifest, cluster:%s", authors.Module, enclosingModuleHint(authors.info))
		}
	}
	if len(m.sources) == 0 && m.existing < 0 {
		m.failf("there is no module to look for CRDs in; give them as INPUT")
	}
	return nil
}

func (m *migration) hasKindsOf(authors *authorsModule) bool {
	return slices.ContainsFunc(m.before.selected, func(kind schema.Names) bool { return m.isKindOf(authors, kind) })
}

func (m *migration) isKindOf(authors *authorsModule, kind schema.Names) bool {
	return slices.ContainsFunc(m.origin.declaring(kind), func(importPath string) bool { return gosource.IsBelow(importPath, authors.Module) })
}

// readGivenInputs lists the user's own files in the config as they are, and returns their kinds. The rest of INPUT is to be copied.
func (m *migration) readGivenInputs(ctx context.Context) []schema.Names {
	// The config does not get flags such as --helm-values, so what they apply to is copied as it was read.
	isPlain := len(m.options.ExcludePaths)+len(m.options.HelmValues)+len(m.options.HelmSet) == 0
	var own, outside []string
	for _, input := range m.options.Inputs {
		if isPlain && m.isUsersInput(ctx, input) {
			own = append(own, config.Relative(m.configDir(), input))
		} else {
			outside = append(outside, input)
		}
	}
	if len(outside) > 0 {
		files := m.readInputs(ctx, outside)
		authors := m.sourceOfCRDs(files)
		authors.offered, authors.Inputs = files, nil
		if isPlain {
			authors.Inputs = authors.inputsOfAnyRelease(outside)
		}
	}
	m.target.Inputs = own
	selection := m.earlierSelection()
	selection.Inputs = nil
	for _, input := range own {
		if m.existing < 0 || !slices.Contains(config.Values(m.earlierSelection().Inputs), input) {
			selection.Inputs = append(selection.Inputs, config.Text{Value: input, Pos: diag.Position{File: m.configPath}})
		}
	}
	m.ownFiles = m.project.Parse(ctx, selection)
	return kindsIn(m.ownFiles)
}

// sourceOfCRDs returns the first source that has a Go type for one of the files' kinds, or else any.
func (m *migration) sourceOfCRDs(files []*setup.CRDFile) *authorsModule {
	for _, authors := range m.sources {
		if slices.ContainsFunc(files, func(file *setup.CRDFile) bool {
			return file.Has(func(kind schema.Names) bool { return m.isKindOf(authors, kind) })
		}) {
			return authors
		}
	}
	if len(m.sources) == 0 {
		// The authors' module has left go.mod.
		record := append(namedRecords(m.records, m.from), config.Source{})[0]
		m.sources = append(m.sources, &authorsModule{Source: record, earlier: record})
	}
	return m.sources[0]
}

// inputsOfAnyRelease returns inputs in a form that --to can apply to another release, or nil if one has no such form.
func (s *authorsModule) inputsOfAnyRelease(inputs []string) (recorded []string) {
	for _, input := range inputs {
		below, isInModule := s.folderInModule(input)
		switch {
		// CRDs of another release than the Go stay at that one until --to moves both.
		case isInModule && !source.IsLocal(input) && strings.Contains(input, "@") && !strings.Contains(input, "@"+s.Version+"/"):
			recorded = append(recorded, input)
		case isInModule:
			recorded = append(recorded, "go:"+s.Module+"//"+below)
		case s.Version != "" && !source.IsLocal(input) && strings.Contains(input, strings.TrimPrefix(s.Version, "v")) && source.Redact(input) == input:
			recorded = append(recorded, input)
		default:
			return nil
		}
	}
	return recorded
}

// folderInModule returns the path within the source's module that an input names, at whatever version.
func (s *authorsModule) folderInModule(input string) (below string, isInModule bool) {
	if address, isGo := strings.CutPrefix(input, "go:"); isGo {
		address, below, _ = strings.Cut(address, "//")
		modulePath, _, _ := strings.Cut(address, "@")
		return below, modulePath == s.Module || modulePath == s.earlier.Module
	}
	if s.info == nil || s.info.Dir == "" || !source.IsLocal(input) {
		return "", false
	}
	below, err := filepath.Rel(output.RealPath(s.info.Dir), output.RealPath(input))
	return filepath.ToSlash(below), err == nil && filepath.IsLocal(below)
}

// moveInputs makes the recorded inputs those of the fetched release.
func (s *authorsModule) moveInputs() {
	s.Inputs = slices.Clone(s.Inputs)
	for i, input := range s.Inputs {
		if below, isInModule := s.folderInModule(input); isInModule {
			s.Inputs[i] = "go:" + s.Module + "//" + below
		} else if s.earlier.Version != "" {
			s.Inputs[i] = strings.ReplaceAll(input, strings.TrimPrefix(s.earlier.Version, "v"), strings.TrimPrefix(s.Version, "v"))
		}
	}
}

// readInputs returns the files of some inputs that define kinds.
func (m *migration) readInputs(ctx context.Context, inputs []string) (crds []*setup.CRDFile) {
	// Without the config, these inputs stay out of its lock.
	options := m.options
	options.Config, options.Inputs = "", slices.Clone(inputs)
	for i, input := range inputs {
		// An input without a version means that of the source, which go.mod may lack.
		for _, authors := range m.sources {
			if below, isInModule := authors.folderInModule(input); isInModule && authors.isFetched && !strings.Contains(input, "@") {
				options.Inputs[i] = filepath.Join(authors.info.Dir, below)
			}
		}
	}
	var faults diag.List
	outside := pipeline.Open(options, &faults)
	outside.KeepsDocuments = m.project.KeepsDocuments
	files := outside.Parse(ctx, options.Selection())
	if !faults.HasErrors() {
		load.Select(files, load.Selection{Suggest: outside.CommandFor}, &faults)
	}
	if faults.HasErrors() {
		m.diags.Add(faults.Sorted()...)
		return nil
	}
	// Of the copies that a chart or a repository has of a CRD, one is enough.
	preferred := map[*source.File][]*schema.Kind{}
	for _, definition := range load.Preferred(files, m.diags) {
		preferred[definition.Source] = append(preferred[definition.Source], definition.Kinds...)
	}
	for _, file := range files {
		if kinds := preferred[file.Source]; kinds != nil {
			content, _ := file.Source.Read() // It has just been read.
			crds = append(crds, &setup.CRDFile{Name: file.Source.Name, Input: path.Dir(file.Source.Name), Content: content, Kinds: kinds, Parsed: file})
		}
	}
	return crds
}

func (m *migration) isUsersInput(ctx context.Context, input string) bool {
	return source.IsLocal(input) && !slices.ContainsFunc(source.Resolve(ctx, []string{input}, source.Options{PlainObjects: true}, new(diag.List)),
		func(file source.File) bool { return !m.isUsersFile(file.Path) })
}

// isUsersFile reports whether a file is in the user's module, and neither vendored nor part of the authors' modules.
func (m *migration) isUsersFile(name string) bool {
	if name == "" {
		return false
	}
	name = output.RealPath(name)
	return gosource.IsWithin(name, m.module.Dir) && !gosource.IsWithin(name, filepath.Join(m.module.Dir, "vendor")) &&
		!slices.ContainsFunc(m.sources, func(authors *authorsModule) bool {
			return authors.info != nil && authors.info.Dir != "" && authors.Module != m.module.Path && gosource.IsWithin(name, output.RealPath(authors.info.Dir))
		})
}

// search looks in a module of the authors' for the CRDs of their packages' kinds.
func (m *migration) search(ctx context.Context, authors *authorsModule) {
	dir, err := m.module.Download(ctx, authors.info)
	prefix := "go:" + authors.Module + "//"
	if authors.info.IsFolder() {
		prefix = filepath.ToSlash(m.module.Shown(dir)) + "/"
	}
	var files []*setup.CRDFile
	if err == nil {
		files, err = setup.Candidates(dir, prefix)
	}
	if err != nil && !slices.ContainsFunc(m.before.known, m.declares) {
		m.failf("looking for CRDs in %s: %v", authors.Module, err)
	}
	// A module also has patches and templates that look like CRDs. Those that fail to parse are skipped.
	parallel.Each(files, func(file *setup.CRDFile) { file.Parse(m.project.KeepsDocuments) })
	// The release may have moved a kind's Go out of the packages, and still have its CRD.
	isOurs := func(kind schema.Names) bool { return m.declares(kind) || slices.Contains(m.before.known, kind) }
	authors.offered, authors.isSearched = slices.DeleteFunc(files, func(file *setup.CRDFile) bool { return !file.Has(isOurs) }), true
}

// enclosingModuleHint is for an API that is a module of its own, in a repository that has the CRDs elsewhere.
func enclosingModuleHint(authors *gosource.ModuleInfo) string {
	if parts := strings.Split(authors.Path, "/"); len(parts) > 3 && parts[0] == "github.com" && !authors.IsFolder() {
		return fmt.Sprintf(", or a folder of the repository, as in go:%s@%s//PATH", path.Join(parts[:3]...), authors.Version)
	}
	return ""
}

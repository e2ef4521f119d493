package migrate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/migrate/gosource"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// gatherCRDs settles the target's inputs. CRDs from outside the user's module are
// copied into it, so that gen run needs neither their source nor the network.
func (m *migration) gatherCRDs(ctx context.Context) {
	var earlier []schema.Names
	if m.existing >= 0 {
		m.files = m.project.Parse(ctx, m.earlierSelection())
		// Faults in these inputs are reported below, once the new inputs have joined them.
		for kind := range load.Select(m.files, load.Selection{Filter: load.FilterOf(m.earlierSelection())}, new(diag.List)).Kinds() {
			earlier = append(earlier, kind.Names)
		}
	}
	var copied []*setup.CRDFile
	if len(m.options.Inputs) > 0 {
		copied = m.givenCRDs(ctx)
	} else if len(m.packages) > 0 || m.existing < 0 {
		copied = m.foundCRDs(ctx, earlier)
	}
	if m.diags.HasErrors() {
		return
	}
	m.target.Include, m.target.Exclude = m.options.Include, m.options.Exclude
	copies := m.copyCRDs(copied)
	m.widenInclude(earlier, copied)
	_, edited, index := m.editConfig()
	if m.diags.HasErrors() {
		return
	}
	selection := edited.Targets[index].Destination().Or(edited.Selection)
	m.addFiles(ctx, selection, copies)
	// Generating repeats the warnings, so only a failure is reported here.
	var faults diag.List
	m.api = load.Select(m.files, load.Selection{Filter: load.FilterOf(selection)}, &faults).API
	if len(m.api.Known) > 0 {
		load.FilterOf(selection).Check(m.api.Known, &faults)
	}
	if faults.HasErrors() {
		m.diags.Add(faults.Sorted()...)
	}
}

// addFiles reads the inputs that are new to the target, as if the copies were on disk.
func (m *migration) addFiles(ctx context.Context, selection config.Selection, copies []load.File) {
	isCopy, copyDir := map[string]bool{}, ""
	for _, file := range copies {
		isCopy[output.RealPath(file.Source.Name)], copyDir = true, file.Source.Input
	}
	selection.Inputs = slices.DeleteFunc(slices.Clone(selection.Inputs), func(input config.Text) bool {
		isRead := m.existing >= 0 && slices.Contains(config.Values(m.earlierSelection().Inputs), input.Value)
		return isRead || input.Value == copyDir && !exists(m.project.Config.Path(copyDir))
	})
	onDisk := slices.DeleteFunc(slices.Concat(m.files, m.project.Parse(ctx, selection)), func(file load.File) bool {
		return file.Source.Path != "" && isCopy[output.RealPath(file.Source.Path)]
	})
	m.files = slices.Concat(onDisk, copies)
	slices.SortStableFunc(m.files, func(a, b load.File) int { return cmp.Compare(a.Source.Name, b.Source.Name) })
}

func (m *migration) filter() schema.Filter {
	return schema.Filter{Include: m.options.Include, Exclude: m.options.Exclude}
}

// givenCRDs returns the files of INPUT that must be copied. The other inputs go to the config as they are.
func (m *migration) givenCRDs(ctx context.Context) (copied []*setup.CRDFile) {
	// Without the config, these inputs stay out of its lock.
	options := m.options
	options.Config = ""
	isUsersInput := func(input string) bool {
		return source.IsLocal(input) && !slices.ContainsFunc(source.Resolve(ctx, []string{input}, source.Options{PlainObjects: true}, new(diag.List)),
			func(file source.File) bool { return !m.isUsersFile(file.Path) })
	}
	// The user's own files can be listed as inputs, unless flags such as --helm-values say how to
	// read them. The config does not get those flags, so the CRDs are then copied as they were read.
	if len(options.ExcludePaths)+len(options.HelmValues)+len(options.HelmSet) == 0 {
		options.Inputs = slices.DeleteFunc(slices.Clone(options.Inputs), func(input string) bool {
			if !isUsersInput(input) {
				return false
			}
			m.target.Inputs = append(m.target.Inputs, config.Relative(m.configDir(), input))
			return true
		})
	}
	if len(options.Inputs) == 0 {
		return nil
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
			copied = append(copied, &setup.CRDFile{Name: file.Source.Name, Input: path.Dir(file.Source.Name), Content: content, Kinds: kinds, Parsed: file})
		}
	}
	return setup.WithoutRepeats(copied)
}

// isUsersFile reports whether a file is in the user's module, and neither vendored nor part of the authors' modules.
func (m *migration) isUsersFile(name string) bool {
	if name == "" {
		return false
	}
	name = output.RealPath(name)
	return gosource.IsWithin(name, m.module.Dir) && !gosource.IsWithin(name, filepath.Join(m.module.Dir, "vendor")) &&
		!slices.ContainsFunc(m.authorsModules(), func(authors *gosource.ModuleInfo) bool {
			return authors.Dir != "" && authors.Path != m.module.Path && gosource.IsWithin(name, output.RealPath(authors.Dir))
		})
}

func (m *migration) authorsModules() (modules []*gosource.ModuleInfo) {
	if provider, isUpjet := m.origin.(*upjetOutput); isUpjet && provider.CRDs != "" && len(m.packages) == 0 {
		return []*gosource.ModuleInfo{{Path: provider.Packages[0].Group, Dir: provider.CRDs}}
	}
	for _, pkg := range m.packages {
		if pkg.Module != nil && !slices.ContainsFunc(modules, func(known *gosource.ModuleInfo) bool { return known.Path == pkg.Module.Path }) {
			modules = append(modules, pkg.Module)
		}
	}
	return modules
}

// foundCRDs looks in the authors' modules for the kinds of the groups that the target lacks.
func (m *migration) foundCRDs(ctx context.Context, earlier []schema.Names) (found []*setup.CRDFile) {
	isWanted := func(kind *schema.Kind) bool {
		return m.origin.declares(kind.Names) && !slices.ContainsFunc(earlier, func(known schema.Names) bool { return known.Group == kind.Group })
	}
	var without []*gosource.ModuleInfo
	for _, authors := range m.authorsModules() {
		dir, err := m.module.Download(ctx, authors)
		prefix := "go:" + authors.Path + "//"
		if authors.IsFolder() {
			prefix = filepath.ToSlash(m.module.Shown(dir)) + "/"
		}
		var files []*setup.CRDFile
		if err == nil {
			files, err = setup.Candidates(dir, prefix)
		}
		if err != nil && !slices.ContainsFunc(earlier, m.origin.declares) {
			m.failf("looking for CRDs in %s: %v", authors.Path, err)
		}
		// A module also has patches and templates that look like CRDs. Those that fail to parse are skipped.
		parallel.Each(files, func(file *setup.CRDFile) {
			file.Parsed = load.Parse([]source.File{inMemory(file.Name, file.Content)}, m.project.KeepsDocuments, nil)[0]
			for _, definition := range file.Parsed.Definitions {
				file.Kinds = append(file.Kinds, definition.Kinds...)
			}
		})
		files = slices.DeleteFunc(files, func(file *setup.CRDFile) bool { return !slices.ContainsFunc(file.Kinds, isWanted) })
		set, rivals := setup.OneSet(files)
		switch {
		case rivals != nil:
			m.failf("%s has several sets of CRDs that differ; give the one that your clusters run as INPUT:\n  %s", authors.Path, strings.Join(rivals, "\n  "))
		case len(set) == 0:
			without = append(without, authors)
		default:
			found = append(found, set...)
		}
	}
	for _, authors := range without {
		if len(found) == 0 && !slices.ContainsFunc(earlier, m.origin.declares) {
			m.failf("%s has no CRD of these packages' kinds; give them as INPUT: a folder, the URL of a release's manifest, cluster:%s", authors.Path, enclosingModuleHint(authors))
		}
	}
	if len(m.authorsModules()) == 0 {
		m.failf("there is no module to look for CRDs in; give them as INPUT")
	}
	return found
}

func inMemory(name string, content []byte) source.File {
	return source.File{Name: name, ID: name, Found: true, Read: func() ([]byte, error) { return content, nil }}
}

// enclosingModuleHint is for an API that is a module of its own, in a repository that has the CRDs elsewhere.
func enclosingModuleHint(authors *gosource.ModuleInfo) string {
	if parts := strings.Split(authors.Path, "/"); len(parts) > 3 && parts[0] == "github.com" && !authors.IsFolder() {
		return fmt.Sprintf(", or a folder of the repository, as in go:%s@%s//PATH", path.Join(parts[:3]...), authors.Version)
	}
	return ""
}

// copyCRDs adds the files that have a selected kind to the edits, and their folder to the
// inputs. It returns them as gen run will find them there.
func (m *migration) copyCRDs(files []*setup.CRDFile) (copies []load.File) {
	var known []schema.Names
	for _, file := range files {
		for _, kind := range file.Kinds {
			known = append(known, kind.Names)
		}
	}
	if len(known) == 0 {
		return nil
	}
	if len(m.target.Inputs) == 0 {
		m.filter().Check(known, m.diags)
	}
	// A file with an excluded kind stays, so that the config's pattern has something to match.
	files = slices.DeleteFunc(files, func(file *setup.CRDFile) bool {
		return !slices.ContainsFunc(file.Kinds, func(kind *schema.Kind) bool {
			return schema.Filter{Include: m.options.Include}.Selects(kind.Names) || slices.ContainsFunc(m.options.Exclude, kind.Matches)
		})
	})
	dir := m.copyFolder(files)
	for i, name := range setup.CopyNames(files) {
		name = filepath.Join(m.configDir(), dir, name)
		m.project.Edits.Set(name, files[i].Content)
		copied := files[i].Parsed
		*copied.Source = inMemory(name, files[i].Content)
		copied.Source.Input = dir
		copies = append(copies, copied)
	}
	m.target.Inputs = append(m.target.Inputs, dir)
	return copies
}

// copyFolder returns the folder for the copies: crds/NAME, or upstream-crds/NAME if the user already uses crds.
func (m *migration) copyFolder(copies []*setup.CRDFile) string {
	name, parent := "upstream", "crds"
	if modules := m.authorsModules(); len(modules) > 0 {
		name = learn.Subject(modules[0].Path)
	}
	isOurs := m.existing >= 0 && slices.ContainsFunc(m.earlierSelection().Inputs, func(input config.Text) bool { return path.Dir(input.Value) == parent })
	if !isOurs && !holdsOnly(filepath.Join(m.configDir(), parent), name, copies) || output.RealPath(filepath.Join(m.configDir(), parent)) == output.RealPath(m.types.Dir) {
		parent = "upstream-crds"
	}
	return path.Join(parent, name)
}

// holdsOnly reports whether a folder has nothing but some of the copies, in its
// subfolder name. That is what a killed run leaves. Hidden files do not count.
func holdsOnly(dir, name string, copies []*setup.CRDFile) bool {
	wanted := map[string][]byte{}
	for i, base := range setup.CopyNames(copies) {
		wanted[filepath.Join(dir, name, base)] = copies[i].Content
	}
	return !exists(dir) || filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		if content, err := os.ReadFile(file); err != nil || wanted[file] == nil || !bytes.Equal(content, wanted[file]) {
			return fs.ErrExist
		}
		return nil
	}) == nil
}

// widenInclude is for an existing target where only the earlier kinds, or only the new ones,
// came with an include list. It adds the groups of the others, which that list would hide.
func (m *migration) widenInclude(earlier []schema.Names, copied []*setup.CRDFile) {
	if m.existing < 0 {
		return
	}
	var unlisted []schema.Names
	switch hadList := len(m.earlierSelection().Include) > 0; {
	case !hadList && len(m.options.Include) > 0:
		unlisted = slices.DeleteFunc(slices.Clone(earlier), m.origin.declares)
	case hadList && len(m.options.Include) == 0:
		for _, file := range copied {
			for _, kind := range file.Kinds {
				unlisted = append(unlisted, kind.Names)
			}
		}
	}
	for _, kind := range unlisted {
		if !slices.Contains(m.target.Include, kind.Group) {
			m.target.Include = append(slices.Clone(m.target.Include), kind.Group)
		}
	}
}

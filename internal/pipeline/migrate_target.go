package pipeline

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/rewrite"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/schema"
)

// existingOptions are those of the config's target for the output folder, if it has one.
func (m *migration) existingOptions() config.Types {
	if m.existing < 0 || m.config.Targets[m.existing].Types == nil {
		return config.Types{}
	}
	return m.config.Targets[m.existing].Types.Options
}

// targetJob edits the config as far as the migration has come, and returns what gen
// run would make of it. Going through its text is what keeps the two outputs equal.
func (m *migration) targetJob(ctx context.Context) (*Job, target) {
	if m.existing >= 0 && (m.config.Targets[m.existing].Types == nil || m.types.Naming != "" && m.existingOptions().Naming != m.types.Naming) {
		m.diags.Errorf(m.config.Targets[m.existing].Destination().Output.Pos, "this target has %s already, with other names than the authors'; migrate into another folder", m.types.Dir)
		return nil, target{}
	}
	m.target.Output, m.target.Options = config.Relative(m.configDir(), m.types.Dir), m.types.Keys(m.configDir())
	old, _ := os.ReadFile(m.configPath)
	content, err := setup.Config(old, m.config, m.existing, m.target)
	if err != nil {
		m.diags.Errorf(diag.Position{File: m.configPath}, "adding the target: %v", err)
		return nil, target{}
	}
	edited := m.config
	if m.update(m.configPath, content); !slices.Equal(old, content) {
		edited = config.Edited(m.configPath, content, m.diags)
	}
	if m.diags.HasErrors() {
		return nil, target{}
	}
	options := config.Options{NoCache: m.options.NoCache, Progress: m.options.Progress}
	s := &session{options: options, diags: m.diags, config: edited, lock: m.lock, runsConfigTargets: true, files: m.files}
	targets := s.configTargets()
	t := targets[len(targets)-1]
	if m.existing >= 0 {
		t = targets[m.existing]
	}
	return s.newJob(m.withCopies(ctx, s, t.selection), t.selection), t
}

// withCopies resolves inputs as if the copies of CRDs were on disk.
func (m *migration) withCopies(ctx context.Context, s *session, selection config.Selection) []source.File {
	var files []source.File
	isCopy, hasCopies := map[string]bool{}, map[string]bool{}
	for _, u := range m.Updates {
		dir := config.Relative(m.configDir(), filepath.Dir(u.Path))
		if slices.Contains(m.target.Inputs, dir) && dir == m.copyDir {
			files = append(files, source.File{Name: u.Path, ID: u.Path, Input: dir, Found: true, Read: func() ([]byte, error) { return u.Content, nil }})
			isCopy[output.RealPath(u.Path)], hasCopies[dir] = true, true
		}
	}
	selection.Inputs = slices.DeleteFunc(slices.Clone(selection.Inputs), func(input config.Text) bool {
		return hasCopies[input.Value] && !exists(s.config.Path(input.Value))
	})
	for _, file := range s.resolveSelection(ctx, selection) {
		if file.Path == "" || !isCopy[output.RealPath(file.Path)] {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b source.File) int { return cmp.Compare(a.Name, b.Name) })
	return files
}

// chooseGroupFolders returns the folder of every group. A group that no target
// generates yet gets the authors' folder, or the one that names its client as theirs.
func (m *migration) chooseGroupFolders(versions map[string]*schema.Version, used *rewrite.Clients) map[string]string {
	folders, isSettled := map[string]string{}, map[string]bool{}
	for _, group := range m.api.Groups {
		folders[group.Name] = naming.Folder(group.Name)
		isSettled[group.Name] = slices.ContainsFunc(m.config.Targets, func(t config.Target) bool {
			return t.Types != nil && exists(filepath.Join(t.Types.Options.Dir, folders[group.Name]))
		})
	}
	for _, group := range m.config.Groups {
		folders[group.Name], isSettled[group.Name] = group.Folder, true
	}
	m.target.GroupFolders = map[string]string{}
	// A provider has hundreds of groups, whose folders would fill the config.
	if _, isUpjet := m.origin.(*upjetOutput); isUpjet {
		return folders
	}
	for _, importPath := range slices.Sorted(maps.Keys(versions)) {
		group := versions[importPath].Group
		authors := learn.GroupFolder(importPath, group)
		for _, folder := range []string{used.Folder(group), authors, path.Join(learn.Subject(path.Dir(path.Dir(importPath))), authors)} {
			if folder != "" && !isSettled[group] && !slices.Contains(slices.Collect(maps.Values(folders)), folder) && !m.hasUsersGo(path.Join(folder, versions[importPath].Name)) {
				folders[group], m.target.GroupFolders[group], isSettled[group] = folder, folder, true
			}
		}
	}
	return folders
}

// hasUsersGo reports whether a folder of the output is a package of the user's.
func (m *migration) hasUsersGo(folder string) bool {
	return gomod.PackageName(filepath.Join(m.types.Dir, folder)) != ""
}

func versionFolder(groupFolders map[string]string, group, version string) string {
	return path.Join(groupFolders[group], naming.Folder(version))
}

func (m *migration) generateTarget(ctx context.Context) {
	job, t := m.targetJob(ctx)
	if job == nil {
		return
	}
	job.Config = m.ownEntries(job.Config)
	if provider, isUpjet := m.origin.(*upjetOutput); isUpjet {
		job.Config.Crossplane.FactsContent = provider.facts
	}
	job.session.updates = m.Updates
	plans := job.session.plans([]target{t})
	if m.diags.HasErrors() {
		return
	}
	files, own := job.run(ctx, plans[0])
	m.diags.Add(own.Diags.Sorted()...)
	for _, u := range own.Updates {
		m.update(u.Path, u.Content)
	}
	m.Targets = []output.Target{{Generator: plans[0].generator, Dir: plans[0].dir, Files: files, Imports: gomod.ImportsOf(files)}}
	m.Advice = adviseOnModules(plans, m.Targets)
	if !m.diags.HasErrors() {
		m.origin.finish()
	}
}

// ownEntries leaves out what the config says of other targets' kinds, whose inputs are not read.
func (m *migration) ownEntries(whole *config.Config) *config.Config {
	isOthers := func(pattern string) bool {
		return pattern != "" && !slices.ContainsFunc(m.api.Known, func(kind schema.Names) bool { return kind.Matches(pattern) })
	}
	own := *whole
	own.Overrides = without(own.Overrides, func(o config.Override) bool { return isOthers(o.Kind) })
	own.Groups = without(own.Groups, func(group config.Group) bool { return isOthers(group.Name) })
	own.Crossplane.Resources = without(own.Crossplane.Resources, func(r config.CrossplaneResource) bool { return isOthers(r.Kind) })
	own.Crossplane.References = without(own.Crossplane.References, func(r config.CrossplaneReference) bool { return isOthers(r.Kind) })
	return &own
}

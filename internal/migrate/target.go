package migrate

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/rewrite"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// readConfig also finds the target that has the output folder.
func (m *migration) readConfig(edits output.Edits) {
	// The write must fail if the config changes from here on, so it is read through the edits first.
	options := m.options
	content, err := edits.Read(m.configPath)
	if content == nil && err == nil {
		options.Config = ""
		m.types.Names = cmp.Or(m.types.Names, namesfile.Beside(m.configPath))
	}
	// The include and exclude flags select among the authors' CRDs. They must not replace the
	// config's lists, so Open gets none.
	m.project = pipeline.Open(config.Options{Config: options.Config, NoCache: options.NoCache, Progress: options.Progress}, m.diags)
	if len(edits.Updates()) > 0 {
		m.project.Config = config.Parse(m.configPath, content, m.diags)
	}
	m.project.Edits, m.project.Config.Dir = edits, m.configDir()
	m.records = slices.DeleteFunc(slices.Clone(m.project.Config.Sources), func(record config.Source) bool {
		return output.RealPath(m.project.Config.Path(record.Output)) != output.RealPath(m.types.Dir)
	})
	m.existing = slices.IndexFunc(m.project.Config.Targets, func(t config.Target) bool {
		return !m.diags.HasErrors() && output.RealPath(t.Dir()) == output.RealPath(m.types.Dir)
	})
	if m.existing >= 0 && m.project.Config.Targets[m.existing].Types != nil {
		t := m.project.Config.Targets[m.existing]
		m.earlier = m.project.GoOptions(t.Destination().Output.Pos, t.Types.Options).Types
	}
	m.project.KeepsDocuments = m.project.KeepsDocuments || m.types.EmbedCRDs
}

// earlierSelection is that of the existing target, or else what a new one inherits.
func (m *migration) earlierSelection() config.Selection {
	if m.existing < 0 {
		return m.project.Config.Selection
	}
	return m.project.Config.Targets[m.existing].Destination().Or(m.project.Config.Selection)
}

// editConfig returns the config as far as the migration has come, with the index of its
// target. Going through its text is what makes gen run give the same output.
func (m *migration) editConfig() (content []byte, edited *config.Config, index int) {
	if m.existing >= 0 && (m.earlier.Naming == "" || m.types.Naming != "" && m.earlier.Naming != m.types.Naming) {
		m.diags.Errorf(m.project.Config.Targets[m.existing].Destination().Output.Pos, "this target has %s already, with other names than the authors'; migrate into another folder", m.types.Dir)
		return nil, nil, 0
	}
	m.target.Output, m.target.Options = config.Relative(m.configDir(), m.types.Dir), m.types.Keys(m.configDir())
	m.target.Sources = m.recorded()
	old, _ := m.project.Edits.Read(m.configPath)
	content, err := setup.Config(old, m.project.Config, m.existing, m.target)
	if err != nil {
		m.diags.Errorf(diag.Position{File: m.configPath}, "adding the target: %v", err)
		return nil, nil, 0
	}
	edited = config.Parse(m.configPath, content, m.diags)
	if m.existing < 0 {
		return content, edited, len(edited.Targets) - 1
	}
	return content, edited, m.existing
}

// chooseGroupFolders returns the folder of every group. A group that no target generates
// yet gets the folder that keeps the name of its client, or else the authors' folder.
func (m *migration) chooseGroupFolders(versions map[string]*schema.Version, used *rewrite.Clients) map[string]string {
	folders, isSettled := map[string]string{}, map[string]bool{}
	for _, group := range m.api.Groups {
		folders[group.Name] = naming.Folder(group.Name)
		isSettled[group.Name] = slices.ContainsFunc(m.project.Config.Targets, func(t config.Target) bool {
			return t.Types != nil && exists(filepath.Join(t.Types.Options.Dir, folders[group.Name]))
		})
	}
	for _, group := range m.project.Config.Groups {
		folders[group.Name], isSettled[group.Name] = group.Folder, true
	}
	m.target.GroupFolders = map[string]string{}
	// A provider has hundreds of groups, whose folders would fill the config.
	if _, isUpjet := m.origin.(*upjetOutput); isUpjet {
		return folders
	}
	// A package that was learned for its types alone keeps its import path when it gains kinds.
	for key, pkg := range m.readNames(new(diag.List)).Packages {
		version := versions[pkg.From]
		if version != nil && !isSettled[version.Group] && path.Dir(key) != version.Group && path.Base(key) == naming.Folder(version.Name) {
			folders[version.Group], m.target.GroupFolders[version.Group], isSettled[version.Group] = path.Dir(key), path.Dir(key), true
		}
	}
	// Where a group is spread over several folders, the one above the others names it.
	byDepth := func(a, b string) int { return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), cmp.Compare(a, b)) }
	for _, importPath := range slices.SortedFunc(maps.Keys(versions), byDepth) {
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
	content, edited, index := m.editConfig()
	if m.diags.HasErrors() {
		return
	}
	m.project.Edits.Set(m.configPath, content)
	edited.Crossplane.FactsContent = m.facts
	m.project.Config = edited
	m.Result = m.project.GenerateFrom(ctx, index, m.files)
	if !m.diags.HasErrors() && ctx.Err() == nil {
		m.origin.finish()
		m.noteOtherTargets(index)
	}
}

// noteOtherTargets names the targets that read CRDs which this run changes, since it generates only its own.
func (m *migration) noteOtherTargets(index int) {
	file := m.project.Config
	hasChanged := func(input config.Text) bool {
		return slices.ContainsFunc(m.Updates, func(update output.Update) bool {
			return gosource.IsWithin(output.RealPath(update.Path), output.RealPath(file.Path(input.Value)))
		})
	}
	var dirs []string
	for i, t := range file.Targets {
		if i != index && slices.ContainsFunc(t.Destination().Or(file.Selection).Inputs, hasChanged) {
			dirs = append(dirs, t.Dir())
		}
	}
	if len(dirs) > 0 {
		m.note("these CRDs are also the inputs of %s; run gen run", strings.Join(dirs, " and "))
	}
}

package migrate

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/rewrite"
	"github.com/crdloom/crdloom/internal/output"
)

// plan returns as much of the rewrite as is known before anything is generated.
func (m *migration) plan() *rewrite.Plan {
	root := m.module.Parse(filepath.Join(output.RealPath(m.types.Dir), "doc.go"), nil).ImportPath
	plan := &rewrite.Plan{Module: m.module, Moves: map[string]string{}, Renames: m.renames, ClientsPath: path.Join(root, clients.Folder)}
	for importPath, folder := range m.moves {
		plan.Moves[importPath] = path.Join(root, folder)
	}
	for _, pkg := range m.packages {
		// Neither the user's own module nor one of Kubernetes' is meant to leave.
		if module := pkg.ModulePath(); module != m.module.Path && !pkg.IsCommon() && !slices.Contains(plan.AuthorsModules, module) {
			plan.AuthorsModules = append(plan.AuthorsModules, module)
		}
	}
	plan.Files = slices.DeleteFunc(slices.Clone(m.module.Files), func(file *gosource.File) bool { return m.moves[file.ImportPath] != "" })
	return plan
}

// findHolds ends the run if the authors' module cannot leave, unless the user insists.
func (m *migration) findHolds(ctx context.Context) {
	if m.movesImports && !m.force {
		m.Held, m.Left = m.plan().Holds(ctx)
	}
}

func (m *migration) rewriteImports(ctx context.Context) {
	plan, dir := m.plan(), output.RealPath(m.types.Dir)
	plan.Generated, plan.WithoutStandIns = m.module.ParseOutput(dir, m.Targets[0].Files), m.module.ParseOutput(dir, m.withoutStandIns(m.Targets[0].Files))
	if err := m.module.ListImports(ctx, plan.Generated); err != nil {
		m.failf("%v", err)
		return
	}
	plan.Neighbours, plan.Texts = m.module.Neighbours(m.diags), m.usersTexts()
	rewritten := plan.Apply(ctx, m.diags)
	for i, file := range rewritten {
		if file != plan.Files[i] {
			m.Updates = append(m.Updates, output.Update{Path: m.module.Shown(file.Path), Content: file.Content, Old: plan.Files[i].Content, Last: true})
			m.Rewritten = append(m.Rewritten, m.module.Shown(file.Path))
		}
	}
	if !m.diags.HasErrors() {
		m.Left = m.left(ctx, plan, rewritten)
		m.Dropped = plan.Dropped(rewritten)
		plan.WarnOfTexts(m.diags)
	}
}

// usersTexts leaves out the config, the names file and the output, which name the authors' packages on purpose.
func (m *migration) usersTexts() map[string][]byte {
	texts := m.module.ReadTexts()
	delete(texts, output.RealPath(m.configPath))
	delete(texts, output.RealPath(m.readNames(new(diag.List)).Path))
	maps.DeleteFunc(texts, func(name string, _ []byte) bool {
		return strings.Contains(filepath.Base(name), "crdloom") || gosource.IsWithin(name, output.RealPath(m.types.Dir))
	})
	return texts
}

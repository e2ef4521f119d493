package migrate

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/migrate/upjet"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// chooseRuntime builds the output on the Crossplane runtime of a hand-written provider, unless the user has chosen.
func (h *handWritten) chooseRuntime(versions map[string]*schema.Version) {
	chosen := h.types.Crossplane
	if h.existing >= 0 && h.project.Config.Targets[h.existing].Types != nil {
		chosen = cmp.Or(chosen, h.project.Config.Targets[h.existing].Types.Options.Crossplane)
	}
	if h.earlier.HasRuntime() {
		chosen = cmp.Or(chosen, h.earlier.Crossplane)
	}
	for _, importPath := range slices.Sorted(maps.Keys(versions)) {
		if runtime := h.authors.RuntimeOf(importPath); chosen == "" && runtime != nil && !h.wasLearnedWithout(runtime, importPath) {
			chosen, h.types.Crossplane = runtime.Name, runtime.Name
			// A runtime would turn conversion on, and ours need not do what the authors' does.
			h.types.Conversion = cmp.Or(h.types.Conversion, new(h.earlier.Converts()))
		}
	}
	h.runtime = crossplane.RuntimeNamed(chosen)
	h.authors.BuildOn(h.runtime)
}

// learnReferences records what the resolvers of a hand-written provider do.
func (h *handWritten) learnReferences(versions map[string]*schema.Version) {
	if h.runtime == nil {
		return
	}
	byFolder := map[string]*schema.Version{}
	for importPath, version := range versions {
		byFolder[h.module.Package(importPath).Dir] = version
	}
	if facts := upjet.ReferenceFacts(byFolder, h.earlierFacts(), h.diags); facts != nil {
		h.keepFacts(facts)
	}
}

// earlierFacts is empty if the file is missing or damaged, since running gen migrate is how users renew it.
func (m *migration) earlierFacts() *config.ProviderFacts {
	return m.project.Config.ProviderFacts(new(diag.List))
}

// keepFacts adds the facts file to the edits and to the target.
func (m *migration) keepFacts(facts []byte) (hasChanged bool) {
	m.target.Facts, m.facts = cmp.Or(m.project.Config.Crossplane.Facts.Value, config.FactsFileName), facts
	path := filepath.Join(m.configDir(), m.target.Facts)
	earlier, _ := m.project.Edits.Read(path)
	m.project.Edits.Set(path, facts)
	return !bytes.Equal(earlier, facts)
}

// wasLearnedWithout reports whether an earlier run has generated a package without a runtime, or copies of that runtime's types.
func (h *handWritten) wasLearnedWithout(runtime *crossplane.Runtime, importPath string) bool {
	for _, pkg := range h.readNames(new(diag.List)).Packages {
		if runtime.Owns(pkg.From) || slices.Contains(pkg.Sources(), importPath) {
			return true
		}
	}
	return false
}

// renameAsJoined repeats the renames of an earlier run, whose packages this one may not have read.
func (h *handWritten) renameAsJoined(importPath string, names map[string]string) {
	for theirs, ours := range names {
		if theirs != ours {
			h.learned.Rename(importPath, theirs, ours)
		}
	}
}

package migrate

import (
	"context"
	"slices"

	"github.com/crdloom/crdloom/internal/pipeline"
)

// reportBump compares the target with what it was before --to, as gen diff would.
func (m *migration) reportBump(context.Context) {
	for _, source := range m.sources {
		switch {
		case isFolder(source.ReplacedBy):
			m.note("%s was read from %s", source.Module, source.ReplacedBy)
		case isFolder(source.earlier.ReplacedBy):
			m.note("%s is now at %s, and no longer read from %s", source.Module, source.Version, source.earlier.ReplacedBy)
		case source.earlier.Version == source.Version:
			m.note("%s stays at %s", source.Module, source.Version)
		default:
			m.note("%s is now at %s", source.Module, source.Version)
		}
	}
	earlier := pipeline.Earlier{Files: slices.Clone(m.before.files), Filter: m.before.filter, Names: m.before.names, Facts: m.before.facts}
	m.Report = m.project.DiffFrom(m.existing, earlier, m.files)
}

package migrate

import (
	"context"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/owncrds"
	"github.com/crdloom/crdloom/internal/migrate/rewrite"
)

// left lists what a person must change: what the move of the imports leaves, what changes
// in the user's own CRDs, and what is now encoded differently.
func (m *migration) left(ctx context.Context, plan *rewrite.Plan, rewritten []*gosource.File) []diag.Diagnostic {
	others := plan.Left(ctx, rewritten, m.diags)
	// The CRDs of upjet have all of its markers, and the generated types take theirs from the CRDs.
	if _, isHandWritten := m.origin.(*handWritten); isHandWritten {
		others = append(others, owncrds.Changes(ctx, m.module, plan.Generated, plan.Files, rewritten)...)
	}
	var left diag.List
	left.Add(others...)
	for _, change := range m.changedEncodings(ctx, plan) {
		isOnItsLine := func(other diag.Diagnostic) bool {
			return other.Position.File == change.Position.File && other.Position.Line == change.Position.Line
		}
		if !slices.ContainsFunc(others, isOnItsLine) {
			left.Add(change)
		}
	}
	return left.Sorted()
}

func (m *migration) changedEncodings(ctx context.Context, plan *rewrite.Plan) []diag.Diagnostic {
	authors, isHandWritten := m.origin.(*handWritten)
	if !isHandWritten || authors.learned == nil {
		return nil
	}
	checker := m.module.NewChecker(ctx, slices.Concat(plan.Generated, plan.Files))
	var code []gosource.Checked
	isChecked := map[string]bool{}
	isMoved := func(importPath string) bool { return m.moves[importPath] != "" }
	leadsToMoved := func(importPath string) bool {
		return isChecked[importPath] || isMoved(importPath) || m.module.Reaches(importPath, isMoved)
	}
	// A value may pass through any number of the user's packages.
	for count := -1; count < len(code); {
		count = len(code)
		for _, file := range plan.Files {
			if !isChecked[file.ImportPath] && slices.ContainsFunc(file.Imports(), leadsToMoved) {
				isChecked[file.ImportPath], code = true, append(code, checker.Check(file.ImportPath))
			}
		}
	}
	return authors.learned.Changes(m.module, code, learn.Output{Checker: checker, Files: plan.Generated, Moves: plan.Moves})
}

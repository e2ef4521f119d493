package pipeline

import (
	"github.com/crdloom/crdloom/internal/diag"
)

// Diff says what the change from one job's inputs to another's means, in the
// format "text", "markdown" or "json", and whether it breaks anything. Each job
// has its own Diags.
func Diff(_, newer *Job, _ TypesOptions, _ string) (report []byte, breaking bool) {
	newer.Diags.Errorf(diag.Position{}, "gen diff is not built yet")
	return nil, false
}

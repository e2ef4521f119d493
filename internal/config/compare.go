package config

import (
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Diff are the options of gen diff.
type Diff struct {
	// Old are the inputs before the change; those of Options are the ones after.
	// With neither, Diff compares what crdloom.lock pins, and what git has of local inputs, with
	// what the config's inputs hold now, for each target whose inputs or Go settings are its own.
	Old      []string
	Revision string `yaml:"revision" flag:"revision,REV" doc:"With no inputs, compare with this git revision of the config, the lock, the names file and local inputs. The default is HEAD, with today's lock."`
	Format   string `flag:"format" enum:"text,markdown,json" doc:"The format of the report."`

	Objects []string `yaml:"objects" flag:"objects,INPUT" doc:"Your manifests, or cluster: for the stored objects. Then only what breaks for those, or in your Go, fails the run."`
	FailOn  string   `yaml:"failOn" flag:"fail-on" enum:"both,go,objects" doc:"Which breaks fail the run: those for Go callers, for objects, or both."`
	// Accept adds to the config's entries.
	Accept []AcceptedBreak `yaml:"accept" doc:"Known breaks, which do not fail the run."`

	// Types says how the Go is generated. What it leaves out comes from the config's
	// types target, if it has one.
	Types *Types
}

// The choices of Diff.FailOn, besides both.
const (
	FailOnGo      = "go"
	FailOnObjects = "objects"
)

// AcceptedBreak names breaks of a report.
type AcceptedBreak struct {
	Pos diag.Position `yaml:"-"`

	Kind   string `yaml:"kind" required:"true" doc:"The kinds that it applies to, as a pattern like those of include."`
	Path   string `yaml:"path" doc:"The field or the Go identifier, as the report has it. * stands for any text. Without it, the kind itself."`
	Change string `yaml:"change" required:"true" doc:"The sort of change, as in the JSON report, such as field-removed."`
	Reason string `yaml:"reason" required:"true" doc:"Why the break does no harm. The report shows it."`
}

// String is such as "field-removed of Widget at spec.size".
func (b AcceptedBreak) String() string {
	return strings.TrimSuffix(b.Change+" of "+b.Kind+" at "+b.Path, " at ")
}

// Check reports an entry that lacks a part.
func (b AcceptedBreak) Check(diags *diag.List) {
	if b.Kind == "" || b.Change == "" || strings.TrimSpace(b.Reason) == "" {
		diags.Errorf(b.Pos, "an accepted break needs a kind, a change and a reason, and none may be empty")
	}
}

// Verify are the options of gen verify.
type Verify struct {
	Objects []string `flag:"objects,PATH" doc:"Your own manifests, to round-trip through the generated types."`
	// Types is as in Diff.
	Types *Types
}

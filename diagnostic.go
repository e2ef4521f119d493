package crdloom

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Severity says what a diagnostic means for a run.
type Severity string

// Only SeverityError stops a run. The command shows SeverityDetail under --verbose.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
	SeverityDetail  Severity = "detail"
)

// severities is indexed by diag.Severity.
var severities = []Severity{diag.Error: SeverityError, diag.Warning: SeverityWarning, diag.Note: SeverityNote, diag.Detail: SeverityDetail}

// Diagnostic says where something is wrong, what is wrong, and what to do.
type Diagnostic struct {
	Severity Severity
	// File, Line and Column are zero where they are not known.
	File         string
	Line, Column int
	Message      string
}

// String returns the diagnostic as a compiler would print it.
func (d Diagnostic) String() string {
	return diag.Diagnostic{
		Severity: diag.Severity(max(slices.Index(severities, d.Severity), 0)),
		Position: diag.Position{File: d.File, Line: d.Line, Column: d.Column},
		Message:  d.Message,
	}.String()
}

// Error is a run that its inputs, config or options stopped.
type Error struct {
	// Diagnostics has every error of the run, and its warnings and notes.
	Diagnostics []Diagnostic
}

// Error returns the errors among the diagnostics, one on a line.
func (e *Error) Error() string {
	var lines []string
	for _, d := range e.Diagnostics {
		if d.Severity == SeverityError {
			lines = append(lines, d.String())
		}
	}
	return strings.Join(lines, "\n")
}

// runStages returns what some work made with its diagnostics, or the error that
// those amount to. A bug of ours does not end the caller's program.
func runStages[Made any](ctx context.Context, work func(*diag.List) Made) (made Made, _ []Diagnostic, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("crdloom has a bug, and nothing was written; please report it with your input and this: %v\n\n%s", fault, debug.Stack())
		}
	}()
	list := new(diag.List)
	made = work(list)
	if err = ctx.Err(); err == nil && list.HasErrors() {
		err = &Error{exported(list.Sorted())}
	}
	return made, exported(list.Sorted()), err
}

func exported(list []diag.Diagnostic) []Diagnostic {
	var diagnostics []Diagnostic
	for _, d := range list {
		diagnostics = append(diagnostics, Diagnostic{severities[d.Severity], d.Position.File, d.Position.Line, d.Position.Column, d.Message})
	}
	return diagnostics
}

// Package diag collects the errors, warnings and notes of a run, each with the
// place in the input that caused it.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Position is a place in an input. Line and Column count from 1, and are 0
// where they are not known.
type Position struct {
	File   string
	Line   int
	Column int
}

// String returns file:line:column, without the parts that are not known.
func (p Position) String() string {
	switch {
	case p.File == "" || p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
	}
}

// Compare orders positions by file, line and column.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// Severity says what a diagnostic means for the run.
type Severity int

// Only an Error stops a run. A Detail is shown under --verbose.
const (
	Error Severity = iota
	Warning
	Note
	Detail
)

// String returns the word that introduces a diagnostic of this severity.
func (s Severity) String() string {
	return [...]string{"error", "warning", "note", "note"}[s]
}

// Diagnostic says where something is wrong, what is wrong, and what to do.
type Diagnostic struct {
	Severity Severity
	Position Position
	Message  string
}

// String returns the diagnostic as a compiler would print it.
func (d Diagnostic) String() string {
	place := d.Position.String()
	switch {
	case place == "":
		return d.Severity.String() + ": " + d.Message
	case d.Severity == Error:
		return place + ": " + d.Message
	default:
		return place + ": " + d.Severity.String() + ": " + d.Message
	}
}

// List collects diagnostics from any number of goroutines. Its zero value is
// ready to use.
type List struct {
	mu    sync.Mutex
	items []Diagnostic
}

// Add records diagnostics that were made elsewhere.
func (l *List) Add(items ...Diagnostic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, items...)
}

// Errorf records a fault that stops the run.
func (l *List) Errorf(at Position, format string, args ...any) {
	l.Add(Diagnostic{Error, at, fmt.Sprintf(format, args...)})
}

// Warnf records a fault whose meaning is plain enough to go on.
func (l *List) Warnf(at Position, format string, args ...any) {
	l.Add(Diagnostic{Warning, at, fmt.Sprintf(format, args...)})
}

// Notef records something that users should know, and that is no fault.
func (l *List) Notef(at Position, format string, args ...any) {
	l.Add(Diagnostic{Note, at, fmt.Sprintf(format, args...)})
}

// Detailf records a note for those who asked for verbose output.
func (l *List) Detailf(at Position, format string, args ...any) {
	l.Add(Diagnostic{Detail, at, fmt.Sprintf(format, args...)})
}

// HasErrors reports whether the run must stop.
func (l *List) HasErrors() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.items, func(d Diagnostic) bool { return d.Severity == Error })
}

// Errors is Sorted, without the diagnostics that let a run go on.
func (l *List) Errors() []Diagnostic {
	return slices.DeleteFunc(l.Sorted(), func(d Diagnostic) bool { return d.Severity != Error })
}

// Sorted returns each distinct diagnostic once, in an order that does not
// depend on which goroutine came first.
func (l *List) Sorted() []Diagnostic {
	l.mu.Lock()
	defer l.mu.Unlock()
	sorted := slices.Clone(l.items)
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(a.Position.Compare(b.Position), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

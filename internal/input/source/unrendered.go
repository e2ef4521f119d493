package source

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// UnrenderedTemplate is the error for a file that Helm would have to render first.
const UnrenderedTemplate = "this is an unrendered Helm template; name the chart's own folder, which has Chart.yaml, so that it is rendered"

var (
	definition = regexp.MustCompile(`(?m)^kind: *["']?(Custom|Composite|Managed)ResourceDefinition\b`)
	// helmAction matches what only Helm's templates say. Descriptions in real CRDs
	// quote other Go templates.
	helmAction = regexp.MustCompile(`\{\{[^{}\n]*(\.(Values|Release|Chart|Files|Capabilities)\b|\b(include|template) ")`)
)

// templateFinds gathers the signs that a file is an unrendered template, so that
// it gets one message instead of a syntax error for each document.
type templateFinds struct {
	mu    sync.Mutex
	first *diag.Position
	// inDefinition is set when a CRD is known to be among the templates.
	inDefinition bool
}

func (t *templateFinds) add(at diag.Position, inDefinition bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.first == nil || at.Compare(*t.first) < 0 {
		t.first = &at
	}
	t.inDefinition = t.inDefinition || inDefinition
}

// explains reports whether a span failed to parse because it is a template.
func (t *templateFinds) explains(span yamltree.Span, problems []diag.Diagnostic) bool {
	if !bytes.Contains(span.Text, []byte("{{")) {
		return false
	}
	failed := problems[slices.IndexFunc(problems, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })].Position.Line
	at := diag.Position{File: span.Start.File, Line: span.Start.Line}
	for line := range bytes.Lines(span.Text) {
		// A parser notices an action on its own line only when it reads the next.
		isAtFault := at.Line == failed || at.Line < failed && bytes.HasPrefix(line, []byte("{{")) ||
			at.Line == failed-1 && bytes.HasPrefix(bytes.TrimSpace(line), []byte("{{"))
		if bytes.Contains(line, []byte("{{")) && (isAtFault && bytes.Contains(line, []byte("}}")) || bytes.HasPrefix(line, []byte("{{-")) || bytes.HasPrefix(line, []byte("{{/*")) || helmAction.Match(line)) {
			t.add(at, bytes.Contains(span.Text, []byte("ResourceDefinition")) && bytes.Contains(span.Text, []byte("plural:")))
			return true
		}
		at.Line++
	}
	return false
}

// inNames reports whether a CRD has actions in its names, where quotes hide them
// from the parser.
func (t *templateFinds) inNames(file string, object *yaml.Node) bool {
	if !strings.HasSuffix(yamltree.Text(object, "kind"), "ResourceDefinition") {
		return false
	}
	spec := yamltree.Get(object, "spec")
	for _, name := range []*yaml.Node{yamltree.Get(spec, "group"), yamltree.Get(spec, "scope"), yamltree.Get(spec, "names", "kind"), yamltree.Get(spec, "names", "plural")} {
		if name != nil && strings.Contains(name.Value, "{{") {
			t.add(yamltree.Position(file, name), true)
			return true
		}
	}
	return false
}

func (t *templateFinds) report(file yamltree.Span, isNeeded bool, diags *diag.List) {
	switch {
	case t.first == nil:
	case isNeeded || t.inDefinition || definition.Match(file.Text):
		diags.Errorf(*t.first, UnrenderedTemplate)
	default:
		diags.Warnf(*t.first, "passing over an unrendered Helm template; if you need its objects, run `helm template CHART`, and use its output as the input")
	}
}

package source

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/yamltree"
)

const renderAdvice = "run `helm template --include-crds CHART`, and use its output as the input"

var (
	definition = regexp.MustCompile(`(?m)^kind: *["']?(CustomResourceDefinition|CompositeResourceDefinition)\b`)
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

func (t *templateFinds) report(file yamltree.Span, diags *diag.List) {
	switch {
	case t.first == nil:
	case t.inDefinition || definition.Match(file.Text):
		diags.Errorf(*t.first, "this is an unrendered Helm template; %s", renderAdvice)
	default:
		diags.Warnf(*t.first, "passing over an unrendered Helm template; if you need its objects, %s", renderAdvice)
	}
}

// charts has the folders that hold a Chart.yaml.
type charts map[string]bool

func findCharts(entries []entry) charts {
	found := charts{}
	for _, entry := range entries {
		if path.Base(entry.path) == "Chart.yaml" {
			found[path.Dir(entry.path)] = true
		}
	}
	return found
}

// owner returns the nearest chart in whose subfolder of this name a file lies.
func (c charts) owner(file, subfolder string) (chart string, ok bool) {
	for dir := path.Dir(file); len(c) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if path.Base(dir) == subfolder && c[path.Dir(dir)] {
			return path.Dir(dir), true
		}
	}
	return "", false
}

// withoutTemplates drops the templates of charts, but for CRDs that need no
// rendering. A CRD that needs it is an error, even if it happens to parse.
func withoutTemplates(entries []entry, diags *diag.List) []entry {
	known := findCharts(entries)
	var kept []entry
	var passedOver []string
	hasDefinitions := false
	for _, entry := range entries {
		if _, ok := known.owner(entry.path, "templates"); !ok {
			_, inCRDs := known.owner(entry.path, "crds")
			_, inSubchart := known.owner(entry.path, "charts")
			hasDefinitions = hasDefinitions || inCRDs || inSubchart && isArchive(entry.path)
			kept = append(kept, entry)
			continue
		}
		content, err := entry.Read()
		if err == nil {
			content, err = decodeText(content)
		}
		action := bytes.Index(content, []byte("{{"))
		switch {
		case err != nil || action < 0:
			hasDefinitions = hasDefinitions || definition.Match(content)
			kept = append(kept, entry)
		case definition.Match(content) || bytes.Contains(content, []byte("openAPIV3Schema:")):
			hasDefinitions = true
			diags.Errorf(yamltree.NewSpan(entry.Name, content).From(action).Start, "this CRD is an unrendered Helm template; %s", renderAdvice)
		case bytes.Contains(content, []byte(".Files.")) && bytes.Contains(bytes.ToLower(content), []byte("crd")):
			diags.Warnf(diag.Position{File: entry.Name}, "passing over an unrendered Helm template that may make CRDs out of other files; if any are missing, %s", renderAdvice)
		default:
			diags.Detailf(diag.Position{File: entry.Name}, "passing over an unrendered Helm template")
			passedOver = append(passedOver, entry.Name)
		}
	}
	if len(passedOver) > 0 && !hasDefinitions {
		diags.Warnf(diag.Position{File: slices.Min(passedOver)}, "passing over the unrendered templates of a chart that has no crds folder; if they make CRDs, %s", renderAdvice)
	}
	return kept
}

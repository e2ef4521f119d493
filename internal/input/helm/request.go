package helm

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/memfile"
)

// Helm's engine imports all of client-go, which would nearly double the time to
// build gen. So it is a program of its own, built on first need.
var (
	//go:embed driver.go.txt
	driverSource []byte
	//go:embed protocol.go
	protocolSource []byte
)

// unset stands in for a required value, and for the output of a missing dependency's template.
const unset = "crdloom-unset"

var program = engine.Program{Name: "helm", Sources: []memfile.File{{Path: "main.go", Content: driverSource}, {Path: "protocol.go", Content: protocolSource}}}

// prepare reads what the engine needs besides templates.
func (r *renderer) prepare(jobs []*job) {
	for _, t := range r.library.templates {
		if r.session.Size += len(t.text); t.changesValues() {
			r.changeValues = append(r.changeValues, t)
		}
	}
	for _, c := range r.charts {
		data := chartData{Parent: -1, Name: c.name, Files: map[string][]byte{}}
		if c.parent != nil {
			data.Parent = c.parent.index
		}
		// Faults in these two are reported elsewhere.
		data.Metadata, _ = c.read(ChartFile)
		data.Values, _ = c.read(valuesFile)
		usesFiles := slices.ContainsFunc(jobs, func(j *job) bool { return j.chart == c && j.usesFiles })
		for _, name := range c.paths {
			if !usesFiles || strings.HasPrefix(name, "templates/") || name == ChartFile || name == valuesFile {
				continue
			}
			content, err := c.read(name)
			if err != nil {
				r.diags.Errorf(diag.Position{File: c.file(name).Name}, "%v", err)
			} else if manifest.IsLFSPointer(content) && manifest.HasExtension(name) {
				r.diags.Errorf(diag.Position{File: c.file(name).Name}, manifest.LFSAdvice)
			}
			data.Files[name], r.session.Size = content, r.session.Size+len(content)
		}
		r.session.Setup = append(r.session.Setup, data)
	}
}

// render returns no text where Helm refuses the template, and notes why in the job.
func (r *renderer) render(ctx context.Context, j *job, settings []setting) ([]byte, error) {
	values := Merge(r.given, nil)
	for _, s := range settings {
		values = Merge(values, nested(s.keys, s.value))
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	call := func(required, included string) (renderResponse, error) {
		request := renderRequest{Templates: r.templatesFor(j, r.changeValues, included), Values: encoded, Unset: required}
		response, err := r.session.Call(ctx, request)
		if err != nil || response.Error == "" || len(r.changeValues) == 0 {
			return response, err
		}
		// The fault may be in one of those, and this template may do without them.
		request.Templates = r.templatesFor(j, nil, included)
		return r.session.Call(ctx, request)
	}
	response, err := call(unset, "")
	if err == nil && isInSchema(response.Text) {
		// Without the stand-in, Helm says which value is required.
		response, err = call("", "")
	}
	if err == nil && response.Text != "" && len(r.missing) > 0 && len(j.undefined) > 0 {
		var marked renderResponse
		if marked, err = call(unset, unset); isInSchema(marked.Text) {
			response.Error = "its schema needs a template of a dependency that is missing (" + strings.Join(j.undefined, " or ") + "); run `helm dependency build`"
		}
	}
	if response.Error != "" {
		j.fault = cmp.Or(j.fault, r.explain(j.start(), "CRD", response.Error))
		return nil, err
	}
	return withSeparatorLines(response.Text), err
}

// withSeparatorLines ends a document at --- even where no line break follows. Helm does, and real charts rely on that.
func withSeparatorLines(text string) []byte {
	return patterns().gluedSeparator.ReplaceAll([]byte("\n"+text), []byte("\n---\n$1"))[1:]
}

// templatesFor returns a job's template, some to render along with it, and all that
// it may include. The named templates of missing dependencies give the text included.
func (r *renderer) templatesFor(j *job, along []*template, included string) []templateData {
	templates := []templateData{{Chart: j.chart.index, Path: j.path, Text: j.text}}
	for _, t := range r.library.templates {
		switch {
		case t == j.template:
		case slices.Contains(j.others, t) || slices.Contains(along, t):
			templates = append(templates, templateData{Chart: t.chart.index, Path: t.path, Text: t.text})
		case t.definesOthers:
			templates = append(templates, templateData{Chart: t.chart.index, Path: asPartial(t.path), Text: t.text})
		}
	}
	if len(r.missing) > 0 {
		var stubs []byte
		for _, name := range j.undefined {
			stubs = fmt.Appendf(stubs, "{{define %q}}{{%q}}{{end}}", name, included)
		}
		templates = append(templates, templateData{Path: "templates/_" + unset, Text: stubs})
	}
	return templates
}

// asPartial gives a template a name under which Helm only parses it.
func asPartial(name string) string {
	return path.Join(path.Dir(name), "_"+strings.TrimPrefix(path.Base(name), "_"))
}

// isInSchema reports whether the stand-in is in a CRD's spec, apart from its conversion webhook.
func isInSchema(text string) bool {
	if !strings.Contains(text, unset) {
		return false
	}
	isDefinition, inSpec, conversionIndent := true, false, 0
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		switch {
		case strings.TrimSpace(content) == "" || content[0] == '#':
			continue
		case indent == 0 && !strings.HasPrefix(content, unset):
			if strings.HasPrefix(content, "kind:") || strings.HasPrefix(content, "---") {
				isDefinition = content[0] == '-' || strings.Contains(content, "ResourceDefinition")
			}
			inSpec, conversionIndent = isDefinition && strings.HasPrefix(content, "spec:"), 0
		case indent <= conversionIndent:
			conversionIndent = 0
		}
		if conversionIndent == 0 && indent <= len("    ") && strings.HasPrefix(content, "conversion:") {
			conversionIndent = indent
		}
		if inSpec && conversionIndent == 0 && strings.Contains(content, unset) {
			return true
		}
	}
	return false
}

// explain places Helm's message at the first template that it names.
func (r *renderer) explain(fallback diag.Position, subject, message string) *diag.Diagnostic {
	fault := &diag.Diagnostic{Position: fallback, Message: "Helm cannot render this " + subject + ": " + strings.Join(strings.Fields(message), " ")}
	if match := patterns().location.FindStringSubmatch(message); match != nil {
		for _, t := range r.library.templates {
			if strings.HasSuffix(match[1], t.chart.name+"/"+t.path) || strings.HasSuffix(match[1], t.chart.name+"/"+asPartial(t.path)) {
				fault.Position.File = t.chart.file(t.path).Name
				fault.Position.Line, _ = strconv.Atoi(match[2])
			}
		}
	}
	if !strings.Contains(message, "parse error") && !strings.Contains(message, "helm dependency") {
		fault.Message += "; if it needs a value, give it with --helm-set or --helm-values"
	}
	return fault
}

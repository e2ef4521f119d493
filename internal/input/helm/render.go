package helm

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// rendering is what Helm makes of a chart with some values switched.
type rendering struct {
	request
	response
	templates []*template
	// lost has the fault of each template that was left out, and cut those of the lines that were.
	lost map[string]diag.Diagnostic
	cut  []diag.Diagnostic
}

// render leaves out what fails, and tries again, since Helm stops at the first fault. It starts
// from what an earlier rendering has left out. The fault that it returns is one of the whole chart.
func (r *installer) render(ctx context.Context, earlier *rendering, switches ...string) (*rendering, *diag.Diagnostic) {
	made := &rendering{lost: map[string]diag.Diagnostic{}, cut: slices.Clip(earlier.cut)}
	made.request = request{Switches: slices.Concat(earlier.Switches, switches), Edited: map[string][]byte{}, Skipped: map[string]bool{}}
	maps.Copy(made.Edited, earlier.Edited)
	maps.Copy(made.Skipped, earlier.Skipped)
	maps.Copy(made.lost, earlier.lost)
	for {
		var err error
		if made.response, err = r.session.Call(ctx, made.request); err != nil {
			r.isStopped = true
			return nil, r.explainStop(err)
		}
		if made.templates = r.templatesOf(made.Charts); made.Error == "" {
			return made, nil
		}
		at, line := made.locate()
		failed := cmp.Or(made.template(made.Failed), at)
		fault := r.explain(made, cmp.Or(at, failed), line)
		if failed == nil || r.AllObjects {
			return nil, &fault
		}
		text, isEdited := made.Edited[failed.key]
		if !isEdited {
			text = failed.text
		}
		switch lines := bytes.Split(text, []byte("\n")); {
		case made.Failed == "" && len(text) > 0:
			// The template does not parse. If a line was cut, then that is the cause.
			if made.Edited[failed.key] = nil; isEdited {
				fault = made.cut[len(made.cut)-1]
			}
		case made.Failed == "" || made.Skipped[failed.key]:
			return nil, &fault
		case at == failed && hasDefinition(text) && r.isBesideSchemas(made, failed, lines, line-1):
			lines[line-1] = nil
			made.Edited[failed.key], made.cut = bytes.Join(lines, []byte("\n")), append(made.cut, fault)
			continue
		default:
			made.Skipped[failed.key] = true
		}
		made.lost[failed.key] = fault
	}
}

func (made *rendering) template(name string) *template {
	if i := slices.IndexFunc(made.templates, func(t *template) bool { return t.key == name }); i >= 0 {
		return made.templates[i]
	}
	return nil
}

// isBesideSchemas reports whether a line of a template only prints, and lies in a
// CRD's metadata or in an object that is no CRD. Then no type depends on it.
func (r *installer) isBesideSchemas(made *rendering, t *template, lines [][]byte, index int) bool {
	if index < 0 || index >= len(lines) {
		return false
	}
	line, found := string(lines[index]), r.reachOf(made, t, lines[index])
	if len(found.definitions)+len(found.changedKeys()) > 0 || strings.Contains(line, " = ") || strings.Contains(line, "fail ") ||
		!strings.Contains(line, "{{") || strings.HasPrefix(line, "{{") && !strings.Contains(line, "indent") {
		return false
	}
	// topKey is the nearest one above the line.
	var topKey string
	for i := index; i >= 0 && !bytes.HasPrefix(lines[i], []byte("---")); i-- {
		if key, value, isKey := strings.Cut(string(lines[i]), ":"); isKey && !strings.ContainsAny(key, "{# ") {
			if topKey = cmp.Or(topKey, key); key == "kind" && !strings.Contains(value, "{{") && !strings.Contains(value, "Definition") && !strings.Contains(value, "List") {
				return true
			}
		}
	}
	return topKey == "metadata"
}

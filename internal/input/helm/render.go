package helm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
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

// locate returns the first template that Helm's error names, if any, and the line.
func (made *rendering) locate() (first *template, line int) {
	earliest := len(made.Error)
	for _, t := range made.templates {
		if before, after, ok := strings.Cut(made.Error, t.key+":"); ok && len(before) < earliest {
			first, earliest = t, len(before)
			line, _ = strconv.Atoi(after[:len(after)-len(strings.TrimLeft(after, "0123456789"))])
		}
	}
	return first, line
}

// isBesideSchemas reports whether a line of a template lies in an object that is no CRD, or
// in a CRD's metadata or conversion webhook. Then no type depends on it.
func (r *installer) isBesideSchemas(made *rendering, t *template, lines [][]byte, index int) bool {
	if index < 0 || index >= len(lines) || !bytes.Contains(lines[index], []byte("{{")) || len(r.reachOf(made, t, lines[index]).definitions) > 0 {
		return false
	}
	// keys lead from the line up to the top of its document.
	var keys []string
	isOther, indent := false, len(lines[index])
	for i := index; i >= 0 && !bytes.HasPrefix(lines[i], []byte("---")); i-- {
		content := strings.TrimLeft(string(lines[i]), " ")
		key, value, isKey := strings.Cut(content, ":")
		if own := len(lines[i]) - len(content); isKey && !strings.ContainsAny(key, "{#") && own < indent {
			keys, indent = append(keys, key), own
		}
		isOther = isOther || bytes.HasPrefix(lines[i], []byte("kind:")) && !strings.Contains(value, "{{") && !strings.Contains(value, "Definition") && !strings.Contains(value, "List")
	}
	slices.Reverse(keys)
	// A line with no key of its own may go on with spec, after the webhook.
	hasKey := bytes.Contains(bytes.Split(lines[index], []byte("{{"))[0], []byte(":"))
	return isOther || indent == 0 && (keys[0] == "metadata" || len(keys) > 2 && keys[0] == "spec" && keys[1] == "conversion" && hasKey)
}

// explain puts the cause first. Helm's message has it last, after each template on the way.
func (r *installer) explain(made *rendering, at *template, line int) diag.Diagnostic {
	if made.BadValues > 0 {
		bad := r.Values[made.BadValues-1]
		subject := "values in " + bad.File
		if bad.File == "" {
			subject = "value " + strconv.Quote(bad.Text)
		}
		return diag.Diagnostic{Position: bad.At, Message: fmt.Sprintf("the Helm %s cannot be read: %s", subject, made.Error)}
	}
	if at == nil {
		return r.explainLoading(made.Error)
	}
	cause, advice := made.Error, "; if it needs a value, give it with --helm-set or --helm-values"
	if strings.HasPrefix(cause, "parse error") {
		_, cause, _ = strings.Cut(cause, "): ")
		cause, advice = "parse error: "+cause, ""
	} else if strings.HasPrefix(cause, "execution error") {
		_, cause, _ = strings.Cut(cause, "): ")
	} else if last := max(strings.LastIndex(cause, ">:"), strings.LastIndex(cause, `": template: `)); last >= 0 {
		cause = cause[last+len(">:"):]
	}
	if strings.Contains(cause, "nested reference name") {
		cause, advice = "an include recurses without end: "+strings.TrimPrefix(cause, " error calling include: "), ""
	} else if strings.Contains(cause, "no template") || strings.Contains(cause, "not defined") {
		advice = "; if a dependency has it, run `helm dependency build`"
	}
	subject := "chart"
	if hasDefinition(at.text) {
		subject = "CRD"
	}
	return diag.Diagnostic{
		Position: diag.Position{File: at.Name, Line: line},
		Message:  fmt.Sprintf("Helm cannot render this %s: %.400s%s", subject, strings.Join(strings.Fields(cause), " "), advice),
	}
}

// explainLoading follows the subcharts that Helm's message names, to the file and the line.
func (r *installer) explainLoading(message string) diag.Diagnostic {
	at, dir, name := diag.Position{File: r.name}, "", ChartFile
	for _, match := range regexp.MustCompile(`error unpacking subchart (.+?) in .*?: |cannot load (\S+): |yaml: line (\d+)`).FindAllStringSubmatch(message, -1) {
		if match[1] != "" {
			dir, message = path.Join(dir, "charts", match[1]), strings.Replace(message, match[0], "", 1)
		}
		name = cmp.Or(match[2], name)
		at.Line, _ = strconv.Atoi(match[3])
	}
	if i := slices.IndexFunc(r.sources, func(s source) bool { return s.inChart == path.Join(dir, name) }); i >= 0 {
		at.File = r.sources[i].Name
	}
	return diag.Diagnostic{Position: at, Message: "Helm cannot load the chart: " + message}
}

// explainStop names the template that the engine was running when it passed a limit.
func (r *installer) explainStop(err error) *diag.Diagnostic {
	fault := &diag.Diagnostic{Position: diag.Position{File: r.name}, Message: "the chart cannot be rendered: " + err.Error()}
	if said := strings.Split(r.session.Stderr(), "\x00"); len(said) > 2 {
		index, _ := strconv.Atoi(said[len(said)-2])
		fault.Position.File, fault.Message = r.sources[min(index, len(r.sources)-1)].Name, "the template cannot be rendered: "+err.Error()
	}
	return fault
}

package helm

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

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
	} else if advice != "" && (strings.Contains(cause, "no template") || strings.Contains(cause, "not defined")) {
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

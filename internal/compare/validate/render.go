package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// summary is the JSON form of a report, which is public, and only ever gains keys.
type summary struct {
	Objects  int         `json:"objects"`
	Valid    int         `json:"valid"`
	Invalid  int         `json:"invalid"`
	Findings []Finding   `json:"findings"`
	NoSchema []kindCount `json:"noSchema"`
	Excluded []kindCount `json:"excluded"`
	// SchemaOnly counts the valid objects of built-in and aggregated kinds.
	SchemaOnly int `json:"schemaOnly,omitempty"`
}

type kindCount struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Objects    int    `json:"objects"`
}

// Render returns the report as text, json, junit or github.
func (r Report) Render(format string) ([]byte, error) {
	switch format {
	case "json":
		encoded, err := json.MarshalIndent(r.summary(), "", "  ")
		return append(encoded, '\n'), err
	case "junit":
		return r.junit()
	case "github":
		return r.summary().github(), nil
	default:
		return r.summary().text(), nil
	}
}

func (r Report) summary() summary {
	s := summary{Objects: len(r.results), Findings: []Finding{}, NoSchema: r.skipped(noSchema), Excluded: r.skipped(excluded)}
	for _, result := range r.results {
		if s.Findings = append(s.Findings, result.findings...); len(result.findings) > 0 {
			s.Invalid++
		} else if result.skipped == "" {
			s.Valid++
			if result.isNative {
				s.SchemaOnly++
			}
		}
	}
	return s
}

func (r Report) skipped(reason skipReason) []kindCount {
	counts := map[typeName]int{}
	for _, result := range r.results {
		if result.skipped == reason {
			counts[result.typeName]++
		}
	}
	kinds := []kindCount{}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b typeName) int {
		return cmp.Or(cmp.Compare(a.apiVersion, b.apiVersion), cmp.Compare(a.kind, b.kind))
	}) {
		kinds = append(kinds, kindCount{name.apiVersion, name.kind, counts[name]})
	}
	return kinds
}

// totals is such as "3 objects: 1 valid, 1 invalid; no schema: 1 Secret (v1)".
func (s summary) totals() string {
	list := func(reason skipReason, kinds []kindCount) string {
		if len(kinds) == 0 {
			return ""
		}
		var names []string
		for _, kind := range kinds {
			names = append(names, fmt.Sprintf("%d %s (%s)", kind.Objects, kind.Kind, kind.APIVersion))
		}
		return fmt.Sprintf("; %s: %s", reason, strings.Join(names, ", "))
	}
	valid := fmt.Sprintf("%d valid", s.Valid)
	if s.SchemaOnly > 0 {
		valid += fmt.Sprintf(" (%d by the schema alone, without the server's own rules)", s.SchemaOnly)
	}
	return fmt.Sprintf("%s: %s, %d invalid", diag.Counted(s.Objects, "object"), valid, s.Invalid) + list(noSchema, s.NoSchema) + list(excluded, s.Excluded)
}

func (s summary) text() (out []byte) {
	for _, finding := range s.Findings {
		out = fmt.Appendln(out, finding)
	}
	return fmt.Appendln(out, printable(s.totals()))
}

// GitHub's escapes for workflow commands. printable has left no line break.
var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (s summary) github() (out []byte) {
	for _, finding := range s.Findings {
		out = fmt.Appendf(out, "::error file=%s", githubProperty.Replace(printable(filepath.ToSlash(finding.File))))
		if finding.Line > 0 {
			out = fmt.Appendf(out, ",line=%d", finding.Line)
		}
		if finding.Column > 0 {
			out = fmt.Appendf(out, ",col=%d", finding.Column)
		}
		out = fmt.Appendf(out, "::%s\n", githubMessage.Replace(printable(finding.text())))
	}
	return fmt.Appendf(out, "::notice::%s\n", githubMessage.Replace(printable(s.totals())))
}

package helm

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/crdloom/crdloom/internal/input/manifest"
)

// patterns never decide what a chart gives. They say where to look for CRDs that it
// has not given. They are compiled on first use, to spare every other run the time.
var patterns = sync.OnceValue(func() (p struct{ action, literal, plural, computedInclude, valuesChange, value *regexp.Regexp }) {
	p.action = regexp.MustCompile(`(?s)\{\{-?\s*(.*?)\}\}`)
	p.literal = regexp.MustCompile("[\"`]([^\"`\n]*)[\"`]")
	p.plural = regexp.MustCompile(`\bplural\\?"?: *\\?["']?([a-z0-9-]*(?:\{\{)?)`)
	p.computedInclude = regexp.MustCompile(`\binclude\s+[$(.]`)
	p.valuesChange = regexp.MustCompile(`\b(?:set|unset|merge\w*|mustMerge\w*)\s+(?:[$.]\s|\$?\.Values\b)`)
	p.value = regexp.MustCompile(`(?:"([^"]*)"\s+)?\$?\.Values((?:\)?\.\w+)*)((?:\s+"[^"]*")*)`)
	return p
})

// hasDefinition is stricter than manifest.NamesDefinition, since policies and hooks name the kind too.
func hasDefinition(text []byte) bool {
	return bytes.Contains(text, []byte("ResourceDefinition")) && bytes.Contains(text, []byte("plural")) && patterns().plural.Match(text) ||
		bytes.Contains(text, []byte("openAPIV3Schema")) && manifest.NamesDefinition(text) ||
		bytes.Contains(text, []byte("\nkind: CustomResourceDefinition"))
}

// template is a file below templates/, as one chart of a release has it.
type template struct {
	source
	loaded loadedTemplate
	// key is what Helm calls it.
	key   string
	chart *loadedChart
}

func (r *installer) templatesOf(charts []loadedChart) []*template {
	var all []*template
	for i, c := range charts {
		for _, t := range c.Templates {
			// Of two subcharts with one name, Helm keeps the templates of the later.
			all = append(slices.DeleteFunc(all, func(other *template) bool { return other.key == t.Name }), &template{r.sources[t.File], t, t.Name, &charts[i]})
		}
	}
	return all
}

// parsed returns the text of each template that a file defines. The rest of the file is under "".
func (r *installer) parsed(t *template) map[string][]byte {
	if known, ok := r.parts[t.index]; ok {
		return known
	}
	parts := map[string][]byte{"": t.text}
	parser, trees := parse.New(""), map[string]*parse.Tree{}
	if parser.Mode = parse.SkipFuncCheck; bytes.Contains(t.text, []byte("define")) {
		if _, err := parser.Parse(string(t.text), "", "", trees); err == nil {
			for name, tree := range trees {
				parts[name] = []byte(tree.Root.String())
			}
		}
	}
	r.parts[t.index] = parts
	return parts
}

// reach is the text that may end up in a template's output. It errs on the side of too much.
type reach struct {
	// actions are those of the template, and of all that it includes.
	actions []string
	// definitions are the templates, values and files with CRDs in them. Each has only the text that is within reach.
	definitions []source
}

// reachOf starts from some of a template's text.
func (r *installer) reachOf(made *rendering, t *template, start []byte) reach {
	var found reach
	seen := map[*byte]bool{}
	follow := func(from source, text []byte) {
		if from.text = text; len(text) == 0 || seen[&text[0]] {
			return
		}
		if seen[&text[0]] = true; hasDefinition(text) {
			found.definitions = append(found.definitions, from)
		}
		for _, match := range patterns().action.FindAllSubmatch(text, -1) {
			found.actions = append(found.actions, string(match[1]))
		}
	}
	follow(t.source, start)
	for done := 0; done < len(found.actions); {
		code := strings.Join(found.actions[done:], "\n")
		done = len(found.actions)
		literals := map[string]bool{}
		for _, match := range patterns().literal.FindAllStringSubmatch(code, -1) {
			literals[match[1]] = true
		}
		isComputed := patterns().computedInclude.MatchString(code)
		for _, other := range made.templates {
			parts := r.parsed(other)
			for _, name := range slices.Sorted(maps.Keys(parts)) {
				if name != "" && literals[name] || name == "" && literals[other.key] || isComputed && (name != "" || other.loaded.IsPartial) && hasDefinition(parts[name]) {
					follow(other.source, parts[name])
				}
			}
		}
		for _, key := range slices.Sorted(maps.Keys(t.chart.Definitions)) {
			if text := t.chart.Definitions[key]; strings.Contains(code, key) {
				follow(t.source, text)
			}
		}
		for _, index := range t.chart.Others {
			if file := r.sources[index]; strings.Contains(code, "Files") && hasDefinition(file.text) {
				follow(file, file.text)
			}
		}
	}
	return found
}

func (found reach) changesValues() bool {
	return slices.ContainsFunc(found.actions, patterns().valuesChange.MatchString)
}

// templated leaves out the definitions in plain files, which can be read without Helm.
func (found reach) templated() []source {
	usesTpl := slices.ContainsFunc(found.actions, func(action string) bool { return strings.Contains(action, "tpl ") })
	return slices.DeleteFunc(slices.Clone(found.definitions), func(s source) bool {
		isTemplate := strings.Contains("/"+s.inChart, "/templates/") || usesTpl && bytes.Contains(s.text, []byte("{{"))
		return !isTemplate
	})
}

// pluralsIn returns those that some definitions spell out. isComputed says that there may be more.
func pluralsIn(definitions ...source) (plurals []string, isComputed bool) {
	for _, s := range definitions {
		matches := patterns().plural.FindAllSubmatch(s.text, -1)
		isComputed = isComputed || len(matches) == 0
		for _, match := range matches {
			if plural := string(match[1]); strings.HasSuffix(plural, "{{") {
				isComputed = true
			} else if plural != "" {
				plurals = append(plurals, plural)
			}
		}
	}
	slices.Sort(plurals)
	return plurals, isComputed
}

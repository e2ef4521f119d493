package helm

import (
	"bytes"
	"cmp"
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
var patterns = sync.OnceValue(func() (p struct{ action, literal, name, computedInclude, change, value *regexp.Regexp }) {
	p.action = regexp.MustCompile(`(?s)\{\{-?\s*(.*?)\}\}`)
	p.literal = regexp.MustCompile("[\"`]([^\"`\n]*)[\"`]")
	p.name = regexp.MustCompile(`\b(plural|group)\\?"?: *\\?["']?([a-z0-9.-]*(?:\{\{)?)`)
	p.computedInclude = regexp.MustCompile(`\binclude\s+[$(.]`)
	p.change = regexp.MustCompile(`\b(?:set|unset|merge\w*|mustMerge\w*)\s+\(?([$.][\w.]*)\s+(?:"([^"]*)")?`)
	p.value = regexp.MustCompile(`(?:\b(eq|get|index|hasKey)\s+("[^"]*"\s+)?)?\$?\.Values((?:\)?\.\w+)*)((?:\s+"[^"]*")*)`)
	return p
})

// hasDefinition is stricter than manifest.NamesDefinition, since policies and hooks name the kind too.
func hasDefinition(text []byte) bool {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	return has("ResourceDefinition") && (has("plural:") || has(`plural":`) || has("\nkind: CustomResourceDefinition") || has(`"kind" "CustomResourceDefinition"`)) ||
		has("openAPIV3Schema") && manifest.NamesDefinition(text)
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
	if parser.Mode = parse.SkipFuncCheck; bytes.Contains(t.text, []byte("define ")) || bytes.Contains(t.text, []byte("block ")) {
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
			// A checksum of another template puts nothing of it into the output.
			if !bytes.Contains(match[1], []byte("sha256sum")) {
				found.actions = append(found.actions, string(match[1]))
			}
		}
	}
	follow(t.source, start)
	for done := 0; done < len(found.actions); {
		actions := found.actions[done:]
		code, literals := strings.Join(actions, "\n"), literalsIn(actions)
		done = len(found.actions)
		isComputed := patterns().computedInclude.MatchString(code)
		for _, other := range made.templates {
			parts := r.parsed(other)
			for _, name := range slices.Sorted(maps.Keys(parts)) {
				if slices.Contains(literals, cmp.Or(name, other.key)) || isComputed && (name != "" || other.loaded.IsPartial) && hasDefinition(parts[name]) {
					follow(other.source, parts[name])
				}
			}
		}
		for _, key := range slices.Sorted(maps.Keys(t.chart.Definitions)) {
			if strings.Contains(code, key) {
				follow(t.source, t.chart.Definitions[key])
			}
		}
		// Where .Files is asked for by name, only the files whose paths start so are within reach.
		asks := slices.DeleteFunc(slices.Clone(actions), func(action string) bool { return !strings.Contains(action, "Files") })
		if len(asks) == 0 {
			continue
		}
		names := literalsIn(asks)
		for _, index := range t.chart.Others {
			file := r.sources[index]
			isNamed := slices.ContainsFunc(names, func(name string) bool {
				return strings.Contains(file.inChart, name[:strings.IndexAny(name+"*", "*%{[?")])
			})
			if (isNamed || len(names) == 0) && hasDefinition(file.text) {
				follow(file, file.text)
			}
		}
	}
	return found
}

func literalsIn(actions []string) (literals []string) {
	for _, match := range patterns().literal.FindAllStringSubmatch(strings.Join(actions, "\n"), -1) {
		literals = append(literals, match[1])
	}
	return literals
}

// changedKeys returns the top keys of the values that the actions may change for later templates. An empty one stands for all.
func (found reach) changedKeys() (keys []string) {
	code := strings.Join(found.actions, "\n")
	for _, match := range patterns().change.FindAllStringSubmatch(code, -1) {
		target := match[1]
		if _, assigned, isVariable := strings.Cut(code, strings.Split(target, ".")[0]+" := "); isVariable && len(target) > 1 && target[0] == '$' {
			target, _, _ = strings.Cut(strings.ReplaceAll(assigned, "\n", " "), " ")
		}
		if _, below, isValue := strings.Cut(target, ".Values."); isValue {
			keys = append(keys, strings.Split(below, ".")[0])
		} else if target == "$" || target == "." || strings.HasSuffix(target, ".Values") {
			keys = append(keys, match[2])
		}
	}
	return keys
}

// templated leaves out the definitions in plain files, which can be read without Helm.
func (found reach) templated() []source {
	usesTpl := slices.ContainsFunc(found.actions, func(action string) bool { return strings.Contains(action, "tpl ") })
	return slices.DeleteFunc(slices.Clone(found.definitions), func(s source) bool {
		isTemplate := strings.Contains("/"+s.inChart, "/templates/") || usesTpl && bytes.Contains(s.text, []byte("{{"))
		return !isTemplate
	})
}

// namesIn returns the CRDs that some definitions spell out. isComputed says that there may be more.
// A name has a group only if its text has no other.
func namesIn(definitions ...source) (names []crdName, isComputed bool) {
	for _, s := range definitions {
		words := map[string][]string{}
		for _, match := range patterns().name.FindAllSubmatch(s.text, -1) {
			if len(match[2]) > 0 {
				words[string(match[1])] = append(words[string(match[1])], string(match[2]))
			}
		}
		group := strings.Join(slices.Compact(words["group"]), "{{")
		if strings.Contains(group, "{{") {
			group = ""
		}
		plurals := slices.DeleteFunc(slices.Clone(words["plural"]), func(plural string) bool { return strings.HasSuffix(plural, "{{") })
		for _, plural := range plurals {
			names = append(names, crdName{group, plural})
		}
		isComputed = isComputed || len(plurals) == 0 || len(plurals) < len(words["plural"])
	}
	return names, isComputed
}

package helm

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdloom/crdloom/internal/input/manifest"
)

// patterns are compiled on first use, to spare every other run the time.
var patterns = sync.OnceValue(func() (p struct {
	action, literal, include, computedInclude, header, plural, guard, value, comparison, entry, word, valuesChange, location, gluedSeparator *regexp.Regexp
}) {
	p.action = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	p.literal = regexp.MustCompile("\"([^\"\n]+)\"|`([^`\n]+)`")
	p.include = regexp.MustCompile(`\b(?:include|template)\s+"([^"]+)"`)
	p.computedInclude = regexp.MustCompile(`\binclude\s+[$(.]`)
	p.header = regexp.MustCompile(`kind"?: *["']?(?:Custom|Composite|Managed)ResourceDefinition`)
	p.plural = regexp.MustCompile(`plural"?: *["']?([a-z0-9-]+)["']?\s*(?:[,}#\n]|$)`)
	p.guard = regexp.MustCompile(`^\{\{-?\s*(?:(?:else\s+)?(?:if|with|range)\b|\$\w+\s*:?=)`)
	p.value = regexp.MustCompile(`\.Values((?:\)?\.\w+)+)`)
	p.comparison = regexp.MustCompile(`\beq\s+\$?\.Values((?:\.\w+)+)\s+"([^"]*)"|\beq\s+"([^"]*)"\s+\$?\.Values((?:\.\w+)+)`)
	p.entry = regexp.MustCompile(`\b(?:get|index|hasKey)\s+\$?\.Values((?:\.\w+)*)((?:\s+"[^"]+")+)`)
	p.word = regexp.MustCompile(`[\w-]+`)
	p.valuesChange = regexp.MustCompile(`=\s*(?:set|unset|merge\w*|mustMerge\w*)\s+(?:[$.]\s|\$?\.Values\b)`)
	p.location = regexp.MustCompile(`([^\s():"]+):(\d+)`)
	p.gluedSeparator = regexp.MustCompile(`\n---[ \t]*([^\s-])`)
	return p
})

// hasDefinition is stricter than manifest.NamesDefinition, since policies and hooks name the kind too.
func hasDefinition(text []byte) bool {
	return bytes.Contains(text, []byte("openAPIV3Schema")) && manifest.NamesDefinition(text) ||
		bytes.Contains(text, []byte("ResourceDefinition")) && (bytes.Contains(text, []byte("plural")) && patterns().header.Match(text) || hasTopHeader(text))
}

func hasTopHeader(text []byte) bool {
	return slices.ContainsFunc(patterns().header.FindAllIndex(text, -1), func(at []int) bool { return at[0] == 0 || text[at[0]-1] == '\n' })
}

// template is a file below templates/.
type template struct {
	chart *chart
	path  string
	text  []byte
	// body is the text without the named templates that it defines.
	body []byte
	// definesOthers is false too if it does not parse, so that it cannot fail other templates.
	definesOthers bool
}

func (t *template) isPartial() bool {
	return strings.HasPrefix(path.Base(t.path), "_") || t.chart.metadata.Type == "library"
}

// changesValues reports whether rendering the template may change what later ones see.
func (t *template) changesValues() bool {
	return !t.isPartial() && bytes.Contains(t.body, []byte("Values")) && !hasDefinition(t.body) && patterns().valuesChange.Match(t.body)
}

// library has all templates of a release.
type library struct {
	templates []*template
	// named has the text of each define.
	named map[string][]byte
}

func (l *library) add(c *chart, name string, text []byte) {
	t := &template{chart: c, path: name, text: text, body: text}
	l.templates = append(l.templates, t)
	if !bytes.Contains(text, []byte("define ")) && !bytes.Contains(text, []byte("block ")) {
		return
	}
	parser, trees := parse.New(name), map[string]*parse.Tree{}
	parser.Mode = parse.SkipFuncCheck
	if _, err := parser.Parse(string(text), "", "", trees); err != nil {
		return
	}
	if l.named == nil {
		l.named = map[string][]byte{}
	}
	for defined, tree := range trees {
		if content := []byte(tree.Root.String()); defined == name {
			t.body = content
		} else {
			l.named[defined], t.definesOthers = append(l.named[defined], content...), true
		}
	}
}

// reach is all the text that may end up in a template's output.
type reach struct {
	// texts start with the template's own.
	texts [][]byte
	// hasTemplated says that a CRD is in a template, and not only in plain files or values.
	hasDefinition, hasTemplated bool
	usesFiles                   bool
	// files have CRDs, and their paths are from the template's chart.
	files []string
	// others are the templates that are included by their paths.
	others []*template
	// undefined are the names that are included, and that no chart defines.
	undefined []string
}

// reachOf follows each string in an action to the named templates and files that it may mean.
func (l *library) reachOf(t *template) reach {
	var found reach
	seen := map[string]bool{}
	follow := func(key string, text []byte, isTemplate bool) {
		if !seen[key] {
			seen[key], found.texts = true, append(found.texts, text)
			if hasDefinition(text) {
				found.hasDefinition, found.hasTemplated = true, found.hasTemplated || isTemplate
			}
		}
	}
	follow("", t.body, true)
	for i := 0; i < len(found.texts); i++ {
		actions := bytes.Join(patterns().action.FindAll(found.texts[i], -1), nil)
		found.usesFiles = found.usesFiles || bytes.Contains(actions, []byte(".Files"))
		usesPaths := bytes.Contains(actions, []byte("BasePath")) || bytes.Contains(actions, []byte("templates/"))
		for _, literal := range literalsIn(actions) {
			for _, name := range l.namesLike(literal) {
				follow("define "+name, l.named[name], true)
			}
			for _, other := range l.templates {
				if usesPaths && other != t && other.chart == t.chart && strings.HasSuffix(other.path, "/"+strings.TrimPrefix(literal, "/")) && !slices.Contains(found.others, other) {
					found.others = append(found.others, other)
					// Most often this is for a checksum, and the other template has its own turn.
					if other.isPartial() {
						follow(other.path, other.body, true)
					}
				}
			}
			for _, name := range t.chart.filesLike(literal, found.usesFiles) {
				if text, _ := t.chart.read(name); !seen[name] && hasDefinition(text) {
					found.files = append(found.files, name)
					follow(name, text, isTemplated(text))
				}
			}
		}
		if patterns().computedInclude.Match(actions) && !usesPaths {
			for _, name := range slices.Sorted(maps.Keys(l.named)) {
				if hasDefinition(l.named[name]) && pluralsIn(l.named[name]) != nil {
					follow("define "+name, l.named[name], true)
				}
			}
		}
		for _, match := range patterns().include.FindAllSubmatch(actions, -1) {
			if _, isDefined := l.named[string(match[1])]; !isDefined && !slices.Contains(found.undefined, string(match[1])) {
				found.undefined = append(found.undefined, string(match[1]))
			}
		}
		// Many charts install whatever objects a value such as extraObjects lists.
		for _, match := range patterns().value.FindAllSubmatch(actions, -1) {
			if objects, isList := lookup(t.chart.values, keysOf(match[1])...).([]any); isList {
				text, _ := json.Marshal(objects)
				if bytes.Contains(text, []byte("openAPIV3Schema")) {
					found.hasDefinition = true
				}
			}
		}
	}
	return found
}

func keysOf(selector []byte) []string {
	return strings.Split(strings.ReplaceAll(string(selector[1:]), ")", ""), ".")
}

// isTemplated reports whether a file outside templates/ is meant for the function tpl.
func isTemplated(text []byte) bool {
	return bytes.Contains(text, []byte("{{-")) || slices.ContainsFunc(patterns().action.FindAll(text, -1), func(action []byte) bool {
		return patterns().include.Match(action) || bytes.Contains(action, []byte(".Values.")) || bytes.Contains(action, []byte(".Release."))
	})
}

// literalsIn returns strings as globs, in which a verb of printf stands for anything.
func literalsIn(actions []byte) []string {
	var literals []string
	for _, match := range patterns().literal.FindAllSubmatch(actions, -1) {
		literal := strings.NewReplacer("%s", "*", "%v", "*", "%d", "*").Replace(string(match[1]) + string(match[2]))
		// A format such as %s-%s says nothing of what it makes.
		if strings.Trim(literal, "*-./:_ ") != "" {
			literals = append(literals, literal)
		}
	}
	slices.Sort(literals)
	return slices.Compact(literals)
}

func (l *library) namesLike(pattern string) []string {
	if _, isDefined := l.named[pattern]; isDefined {
		return []string{pattern}
	} else if !strings.Contains(pattern, "*") {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.named)), func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
}

// filesLike returns the paths that .Files.Get or .Files.Glob may find for a pattern.
func (c *chart) filesLike(pattern string, usesFiles bool) []string {
	if !usesFiles {
		return nil
	}
	// In Helm's globs, ** crosses folders wherever it stands.
	deep := strings.ReplaceAll(strings.ReplaceAll(pattern, "**/", "\x00"), "**", "**/*")
	deep = strings.ReplaceAll(deep, "\x00", "**/")
	return slices.DeleteFunc(slices.Clone(c.paths), func(name string) bool {
		return strings.HasPrefix(name, "templates/") || !doublestar.MatchUnvalidated(deep, name)
	})
}

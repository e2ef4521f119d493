package namesfile

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

var (
	mergeMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}|\|{7})(\s|$)`)
	yamlError   = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// Parse reads a names file. Its result is of no use if it reports an error.
func Parse(path string, content []byte, diags *diag.List) *File {
	r := &reader{path: path, diags: diags, file: New(), types: map[string]*goapi.Decl{}}
	content, err := yamltree.DecodeText(content)
	if err != nil {
		diags.Errorf(diag.Position{File: path}, "%v", err)
		return r.file
	}
	if at := mergeMarker.FindIndex(content); at != nil {
		line := bytes.Count(content[:at[0]], []byte("\n")) + 1
		diags.Errorf(diag.Position{File: path, Line: line}, "this is the marker of a merge conflict; keep the entries of both sides, remove the markers, and run again")
		return r.file
	}
	documents, rest := [2]yaml.Node{}, yaml.NewDecoder(bytes.NewReader(content))
	for i := range documents {
		err := rest.Decode(&documents[i])
		if err == nil || !yamlError.MatchString(err.Error()) {
			continue
		}
		line, _ := strconv.Atoi(yamlError.FindStringSubmatch(err.Error())[1])
		diags.Errorf(diag.Position{File: path, Line: max(line, 1)}, "%s; mend the names file, or restore it", yamlError.ReplaceAllString(err.Error(), ""))
		return r.file
	}
	switch first, second := documents[0].Content, documents[1].Content; {
	case len(second) > 0 && second[0].Tag != "!!null":
		r.errorf(second[0], "a second document starts here; the names file must be a single one")
	case len(first) == 0 || first[0].Kind != yaml.MappingNode || !hasKey(first[0], "version"):
		diags.Errorf(diag.Position{File: path, Line: 1}, "the names file has no version; restore it, or to choose all names afresh, let it hold only \"version: %d\"", Version)
	default:
		r.document(first[0])
		r.file.comments = readComments(string(content), first[0])
	}
	return r.file
}

func hasKey(mapping *yaml.Node, key string) bool {
	return slices.ContainsFunc(mapping.Content, func(node *yaml.Node) bool { return node.Value == key })
}

type reader struct {
	path  string
	diags *diag.List
	file  *File
	// types are by section, colon and id.
	types map[string]*goapi.Decl
	// references fill in what names a type, once all types are known.
	references []func()
}

func (r *reader) at(node *yaml.Node) diag.Position {
	return diag.Position{File: r.path, Line: node.Line, Column: node.Column}
}

func (r *reader) errorf(node *yaml.Node, format string, args ...any) {
	r.diags.Errorf(r.at(node), format, args...)
}

// pairs yields a mapping's entries. If allowed is given, there may be no other key.
func (r *reader) pairs(node *yaml.Node, allowed ...string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			if node.Tag != "!!null" {
				r.errorf(node, "expected keys and values here")
			}
			return
		}
		seen := make(map[string]*yaml.Node, len(node.Content)/2)
		for pair := range slices.Chunk(node.Content, 2) {
			switch key, earlier := pair[0], seen[pair[0].Value]; {
			case earlier != nil && isSame(earlier, pair[1]):
				// Both sides of a merge have added the same lines.
			case earlier != nil:
				first := node.Content[slices.Index(node.Content, earlier)-1]
				r.errorf(key, "%q is also on line %d; keep one of the two", key.Value, first.Line)
			case allowed != nil && !slices.Contains(allowed, key.Value):
				r.errorf(key, "unknown key %q%s", key.Value, diag.Suggest(key.Value, allowed))
			case !yield(key, pair[1]):
				return
			}
			seen[pair[0].Value] = pair[1]
		}
	}
}

func isSame(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, isSame)
}

func (r *reader) document(root *yaml.Node) {
	for key, value := range r.pairs(root) {
		if key.Value == "version" && value.Value != strconv.Itoa(Version) {
			r.errorf(value, "version %s is not known; this crdloom reads version %d", value.Value, Version)
			return
		}
	}
	settings := &r.file.Settings
	for key, value := range r.pairs(root, "version", "naming", "reuseK8s", "shareTypes", "crossplane", "groups", "pathGroups", "upjetGroups", "packages", "imported") {
		switch key.Value {
		case "naming":
			settings.Naming = r.choice(key, value, namings...)
		case "reuseK8s":
			settings.ReuseK8s = r.choice(key, value, "true", "false") == "true"
		case "shareTypes":
			settings.ShareTypes = r.choice(key, value, "true", "false") == "true"
		case "crossplane":
			settings.Crossplane = r.choice(key, value, "v1", "v2")
		case "packages":
			for name, pkg := range r.pairs(value) {
				r.pkg(name, pkg)
			}
		case "imported":
			r.imported(value)
		}
		for naming, groupsKey := range groupsKeys {
			if key.Value == groupsKey {
				r.groups(naming, value)
			}
		}
	}
	for _, resolve := range r.references {
		resolve()
	}
	if !r.hasCycle() {
		r.file.ExpandAliases()
	}
}

func (r *reader) choice(key, value *yaml.Node, choices ...string) string {
	choice := strings.ToLower(value.Value)
	if !slices.Contains(choices, choice) {
		r.errorf(value, "%s must be %s", key.Value, strings.Join(choices, " or "))
	}
	return choice
}

func (r *reader) groups(naming string, groups *yaml.Node) {
	for name, node := range r.pairs(groups) {
		group, section := r.file.Group(naming, name.Value), sectionOf(naming, name.Value)
		for key, value := range r.pairs(node, "kinds", "types") {
			if key.Value == "types" {
				group.Types = r.section(section, nil, value)
			} else {
				r.kinds(section, group, value)
			}
		}
	}
}

func (r *reader) kinds(section string, group *goapi.Choices, node *yaml.Node) {
	for kind, reference := range r.pairs(node) {
		r.resolveLater(section, reference, reference.Value, func(t *goapi.Type) {
			if t.Decl == nil || t.Decl.List == nil {
				r.errorf(reference, "a kind's type must be the id of an entry that has a list")
			}
			group.Kinds[kind.Value] = t.Decl
		})
	}
}

func (r *reader) pkg(key, node *yaml.Node) {
	pkg := &goapi.Package{Pos: r.at(key), Key: key.Value}
	if err := module.CheckImportPath(pkg.Key); err != nil {
		r.errorf(key, "a package must be a folder that Go can import: %v", err)
	}
	r.file.Packages[pkg.Key] = pkg
	for key, value := range r.pairs(node, "from", "joined", "markers", "constants", "types") {
		switch key.Value {
		case "from":
			pkg.From = value.Value
		case "joined":
			pkg.Joined = r.joined(value)
		case "markers":
			pkg.AuthorsMarkers = r.markers(value)
		case "constants":
			pkg.Constants = r.constants(pkg.Key, value)
		case "types":
			pkg.AuthorsTypes = r.section(pkg.Key, pkg, value)
		}
	}
}

func (r *reader) imported(node *yaml.Node) {
	for key, value := range r.pairs(node) {
		e, err := parseImported(key.Value)
		switch method := goapi.CopyMethod(value.Value); {
		case err != nil:
			r.errorf(key, "%v", err)
		case method != goapi.Plain && method != goapi.Collection && method != goapi.PlainList:
			r.errorf(value, "an imported type is %s, %s or %s, not %q", goapi.Plain, goapi.Collection, goapi.PlainList, method)
		default:
			r.file.Imported[e.ImportPath+"."+e.Name] = method
		}
	}
}

func (r *reader) section(name string, pkg *goapi.Package, node *yaml.Node) (types []*goapi.Decl) {
	for id, entry := range r.pairs(node) {
		if !isID(id.Value) {
			r.errorf(id, "%q is no id, which has only small letters, digits and dashes; to rename a type, edit its name", id.Value)
		}
		t := &goapi.Decl{Pos: r.at(id), ID: id.Value, Package: pkg, IsAuthors: pkg != nil}
		r.entry(name, t, entry)
		types, r.types[name+":"+t.ID] = append(types, t), t
	}
	return types
}

// resolveLater calls set once the whole file is read, unless the type's entry has been deleted.
func (r *reader) resolveLater(section string, node *yaml.Node, text string, set func(*goapi.Type)) {
	r.references = append(r.references, func() {
		e, err := parseType(text, func(reference string) *goapi.Decl {
			if !strings.Contains(reference, ":") {
				reference = section + ":" + reference
			}
			return r.types[reference]
		})
		switch {
		case err != nil:
			r.errorf(node, "%v", err)
		case e != nil:
			set(e)
		case r.file.Packages[section] != nil:
			r.errorf(node, "there is no entry for %s; restore it, or delete this line too", text)
		default:
			r.diags.Notef(r.at(node), "there is no entry for %s, so this type is chosen afresh", text)
		}
	})
}

// hasCycle reports each type that is defined as itself, or that embeds itself.
func (r *reader) hasCycle() (found bool) {
	isOpen, isDone := map[*goapi.Decl]bool{}, map[*goapi.Decl]bool{}
	var visit func(*goapi.Type)
	visit = func(e *goapi.Type) {
		if e == nil {
			return
		}
		t := e.Innermost().Decl
		if t == nil || isDone[t] {
			return
		}
		if isOpen[t] {
			r.diags.Errorf(t.Pos, "%s is made of itself", t.ID)
			found = true
			return
		}
		isOpen[t] = true
		visit(t.Target)
		for _, field := range t.KnownFields {
			if field.IsInline() {
				visit(field.Type)
			}
		}
		isDone[t] = true
	}
	for _, t := range r.types {
		visit(goapi.TypeOf(t))
	}
	return found
}

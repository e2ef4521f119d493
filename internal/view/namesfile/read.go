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
)

var (
	mergeMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}|\|{7})(\s|$)`)
	yamlError   = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// Parse reads a names file. Its result is of no use if it reports an error.
func Parse(path string, content []byte, diags *diag.List) *File {
	r := &reader{path: path, diags: diags, file: New(), types: map[string]*Type{}}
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
	types map[string]*Type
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
		seen := make(map[string]int, len(node.Content)/2)
		for pair := range slices.Chunk(node.Content, 2) {
			switch key := pair[0]; {
			case seen[key.Value] > 0:
				r.errorf(key, "%q is also on line %d; keep one of the two", key.Value, seen[key.Value])
			case allowed != nil && !slices.Contains(allowed, key.Value):
				r.errorf(key, "unknown key %q%s", key.Value, diag.Suggest(key.Value, allowed))
			case !yield(key, pair[1]):
				return
			}
			seen[pair[0].Value] = pair[0].Line
		}
	}
}

func (r *reader) document(root *yaml.Node) {
	for key, value := range r.pairs(root) {
		if key.Value == "version" && value.Value != strconv.Itoa(Version) {
			r.errorf(value, "version %s is not known; this crdloom reads version %d", value.Value, Version)
			return
		}
	}
	for key, value := range r.pairs(root, "version", "reuseK8s", "groups", "packages", "imported") {
		switch key.Value {
		case "reuseK8s":
			if value.Decode(&r.file.ReuseK8s) != nil {
				r.errorf(value, "reuseK8s must be true or false")
			}
		case "groups":
			for name, group := range r.pairs(value) {
				r.group(name.Value, group)
			}
		case "packages":
			for name, pkg := range r.pairs(value) {
				r.pkg(name, pkg)
			}
		case "imported":
			r.imported(value)
		}
	}
	for _, resolve := range r.references {
		resolve()
	}
	r.checkCycles()
}

func (r *reader) group(name string, node *yaml.Node) {
	group := r.file.Group(name)
	for key, value := range r.pairs(node, "kinds", "types") {
		if key.Value == "types" {
			group.Types = r.section(name, nil, value)
			continue
		}
		for kind, reference := range r.pairs(value) {
			r.expr(name, reference, reference.Value, func(e *Expr) {
				if group.Kinds[kind.Value] = e.Own; e.Own == nil || e.Own.List == "" {
					r.errorf(reference, "a kind's type must be the id of an entry that has a list")
				}
			})
		}
	}
}

func (r *reader) pkg(key, node *yaml.Node) {
	pkg := &Package{Pos: r.at(key), Key: key.Value}
	if err := module.CheckImportPath(pkg.Key); err != nil {
		r.errorf(key, "a package must be a folder that Go can import: %v", err)
	}
	r.file.Packages[pkg.Key] = pkg
	for key, value := range r.pairs(node, "from", "constants", "types") {
		switch key.Value {
		case "from":
			pkg.From = value.Value
		case "constants":
			pkg.Constants = r.constants(pkg.Key, value)
		case "types":
			pkg.Types = r.section(pkg.Key, pkg, value)
		}
	}
}

func (r *reader) imported(node *yaml.Node) {
	for key, value := range r.pairs(node) {
		e, err := parseImported(key.Value)
		switch sort := Sort(value.Value); {
		case err != nil:
			r.errorf(key, "%v", err)
		case sort != Plain && sort != Collection && sort != PlainList:
			r.errorf(value, "an imported type is %s, %s or %s, not %q", Plain, Collection, PlainList, sort)
		default:
			r.file.Imported[e.ImportPath+"."+e.Name] = sort
		}
	}
}

func (r *reader) section(name string, pkg *Package, node *yaml.Node) (types []*Type) {
	for id, entry := range r.pairs(node) {
		if !isID(id.Value) {
			r.errorf(id, "%q is no id, which has only small letters, digits and dashes; to rename a type, edit its name", id.Value)
		}
		t := &Type{Pos: r.at(id), ID: id.Value, Package: pkg}
		r.entry(name, t, entry)
		types, r.types[name+":"+t.ID] = append(types, t), t
	}
	return types
}

// expr calls set once the whole file is read, unless the type's entry has been deleted.
func (r *reader) expr(section string, node *yaml.Node, text string, set func(*Expr)) {
	r.references = append(r.references, func() {
		e, err := parseExpr(text, func(reference string) *Type {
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

// checkCycles refuses a type that is defined as itself, or that embeds itself.
func (r *reader) checkCycles() {
	isOpen, isDone := map[*Type]bool{}, map[*Type]bool{}
	var visit func(*Expr)
	visit = func(e *Expr) {
		if e == nil {
			return
		}
		t := e.Innermost().Own
		if t == nil || isDone[t] {
			return
		}
		if isOpen[t] {
			r.diags.Errorf(t.Pos, "%s is made of itself", t.ID)
			return
		}
		isOpen[t] = true
		visit(t.Is)
		for _, field := range t.Fields {
			if field.Inline {
				visit(field.Type)
			}
		}
		isDone[t] = true
	}
	for _, t := range r.types {
		visit(&Expr{Own: t})
	}
}

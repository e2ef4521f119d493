package diff

import (
	"strconv"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// override returns an entry of the config's overrides, as one line of YAML. It
// is empty for a shared type, which no path names.
func (s *surface) override(decl *goapi.Decl, node *schema.Node, setting string) string {
	kind := s.kinds[decl]
	if kind == nil || node == nil {
		return ""
	}
	entry := "{kind: " + kind.Schema.String() + ", "
	if path := node.Path(); path != "" {
		entry += "path: " + strconv.Quote(path) + ", "
	}
	return entry + setting + "}"
}

// typeOverride gives a declaration its old name back.
func (s *surface) typeOverride(decl *goapi.Decl, name string) string {
	kind := s.kinds[decl]
	switch {
	case kind == nil:
		return ""
	case decl == kind.Root:
		return s.override(decl, decl.Node, "name: "+yamlName(name))
	case decl != kind.List:
		return s.override(decl, decl.Node, "typeName: "+yamlName(name))
	}
	// No override names a list, so the kind that took its name has to give way.
	if taker := s.decls[name]; taker != nil && s.kinds[taker] != nil && s.kinds[taker].Root == taker {
		return s.override(taker, taker.Node, "name: "+name+"Kind")
	}
	return ""
}

// yamlName quotes the names that are short enough to be YAML's Y, Off or False.
func yamlName(name string) string {
	if len(name) <= len("False") {
		return strconv.Quote(name)
	}
	return name
}

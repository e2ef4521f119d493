package removed

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// lostField is a place that had a field, and whose schema no longer does.
type lostField struct {
	oldField
	// place is such as "spec.size of example.com/v1 Widget".
	place string
	// staysInGo is true of a field of the authors', and of one that another place of its struct still has.
	staysInGo bool
}

// lostFields walks a kind's old Go beside its new schema. now is nil for a kind that has gone.
func (f *folder) lostFields(kind oldKind, now *goapi.Kind) (lost []lostField) {
	if now == nil {
		return nil
	}
	var walk func(expression ast.Expr, in declaration, node *schema.Node, decl *goapi.Decl)
	walk = func(expression ast.Expr, in declaration, node *schema.Node, decl *goapi.Decl) {
		owner, isOwn := f.structOf(expression, in)
		if !isOwn {
			return
		}
		for _, field := range f.fieldsOf(owner, 0) {
			property, current := node.Property(field.key), decl.Field(field.key)
			switch {
			case property != nil && current != nil && current.Type.Struct() != nil:
				walk(field.Type, field.owner, property.Innermost(), current.Type.Struct())
			// Without a note, the field is one that no schema needs to declare, as metadata is.
			case property != nil, current != nil && (current.Note == "" || node.Type != schema.Struct || node.PreserveUnknownFields):
			case field.appliedTo(kind, node, current):
				place := fmt.Sprintf("%s of %s %s", schema.JoinPath(node.Path(), field.key), kind.APIVersion(), kind.Name)
				lost = append(lost, lostField{field, place, current != nil})
			}
		}
	}
	if root, isFound := f.lookUp(kind.dir, kind.typeName); isFound {
		walk(root.Type, root, now.Schema.Schema, now.Root)
	}
	return lost
}

// placesNote finds the list of places in a field's comment. Each starts with a version.
var placesNote = regexp.MustCompile(resolve.OnlyInNote + `(v\d\S* .*?)\.( |$)`)

// appliedTo reports whether a place had a field of its struct. The field's comment says so where some did not.
func (f oldField) appliedTo(kind oldKind, place *schema.Node, current *goapi.Field) bool {
	comment := strings.Join(strings.Fields(f.Doc.Text()), " ")
	if strings.Contains(comment, resolve.NowhereNote) {
		return false
	}
	note := placesNote.FindStringSubmatch(comment)
	if note == nil {
		return true
	}
	places := strings.Split(strings.ReplaceAll(note[1], " and ", ", "), ", ")
	// A long list is cut. Any place may then have had the field, which matters only once none has it.
	isCut := strings.HasSuffix(note[1], " more")
	return slices.Contains(places, strings.TrimSpace(kind.Version+" "+kind.Name+" "+place.Path())) || isCut && (current == nil || len(current.Uses) == 0)
}

// fieldLines has one line for each Go field, however many places have lost it.
func fieldLines(lost []lostField) (gone, kept []string) {
	for _, places := range resolve.Partition(lost, func(l lostField) *ast.Field { return l.Field }) {
		first := places[0]
		line := "the field " + first.place
		if len(first.Names) > 0 {
			line += fmt.Sprintf(" (%s.%s)", first.owner.Name, first.Names[0])
		}
		switch others := len(places) - 1; {
		case others == 1:
			line += ", and " + places[1].place
		case others > 1:
			line += fmt.Sprintf(", and in %d other places", others)
		}
		if first.staysInGo {
			kept = append(kept, line)
		} else {
			gone = append(gone, line)
		}
	}
	return gone, kept
}

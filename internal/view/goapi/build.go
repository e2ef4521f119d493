package goapi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// Options say how schemas become Go.
type Options struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// GroupFolders replace the folders of some groups.
	GroupFolders map[string]string
	Speller      *naming.Speller
	Overrides    map[*schema.Node]Override
	// Reuse, if set, may give a Struct node a type of another package. It is
	// called from many goroutines.
	Reuse func(*schema.Node) *Type
	// LeavesChoices is for short names, which choose afterwards. Every struct then gets
	// a declaration, whatever other type has its shape, and no declaration gets a name.
	LeavesChoices bool

	// Upjet, if set, gives managed resources upjet's names, types and tags.
	Upjet *naming.UpjetSpeller
	// Runtime, if set, is the Crossplane whose types managed resources use.
	Runtime *crossplane.Runtime
	// Facts must be set if Upjet or Runtime is. It is called from many
	// goroutines.
	Facts func(*schema.Kind) *crossplane.Facts
}

// Override is what the config file says of one node. A kind's own name is the
// TypeName of its root.
type Override struct {
	Pos       diag.Position
	FieldName string
	TypeName  string
	Type      *Type
	// Constants names enum constants by value.
	Constants map[string]string
}

// Locate returns a version's package with only its name and place filled in.
func Locate(version *schema.Version, options Options) *Package {
	folder, shortened := options.GroupFolders[version.Group]
	if !shortened {
		folder = naming.Folder(version.Group)
	}
	dir := path.Join(folder, naming.Folder(version.Name))
	return &Package{Schema: version, Name: naming.Package(version.Name), Dir: dir, ImportPath: path.Join(options.ImportPath, dir)}
}

// Build returns the package of one version of a group.
func Build(version *schema.Version, options Options, diags *diag.List) *Package {
	pkg := Locate(version, options)
	pkg.Kinds = parallel.Map(version.Kinds, func(kind *schema.Kind) *Kind {
		b := &builder{Options: options, diags: diags, kind: &Kind{Schema: kind}, shared: map[string]*Decl{}, blocks: map[*schema.Node]*Decl{}}
		return b.build()
	})
	if options.LeavesChoices {
		return pkg
	}
	shareNamedTypes(pkg, diags)
	nameDeclarations(pkg, options, diags)
	return pkg
}

// builder makes the declarations of one kind. Types get their names later,
// once the whole package is known.
type builder struct {
	Options
	diags *diag.List
	kind  *Kind
	// shared has the common objects of Crossplane met so far, by name.
	shared map[string]*Decl
	// blocks has the structs built so far under upjet's naming.
	blocks map[*schema.Node]*Decl
	// spellings has what the facts file records of the kind's Go, under upjet's naming.
	spellings map[*schema.Node]crossplane.Spelling
}

func (b *builder) build() *Kind {
	if b.Facts != nil {
		facts := b.Facts(b.kind.Schema)
		if b.Upjet != nil {
			b.spellings = facts.Spellings
		}
		if b.kind.Schema.IsManaged() {
			b.kind.Facts = facts
			b.kind.Envelope = b.chooseEnvelope()
		}
	}
	b.kind.Root = &Decl{Node: b.kind.Schema.Schema, Doc: b.kind.Schema.Schema.Description}
	b.fillStruct(b.kind.Root)
	b.kind.List = &Decl{Fields: []*Field{
		{Name: "TypeMeta", Type: TypeMeta, Embedded: true},
		{Name: "ListMeta", Key: "metadata", Type: ListMeta, Embedded: true, Presence: OmitEmpty},
		{Name: "Items", Key: "items", Type: SliceOf(TypeOf(b.kind.Root))},
	}}
	return b.kind
}

func (b *builder) typeOf(node *schema.Node) *Type {
	if overridden := b.Overrides[node].Type; overridden != nil {
		return overridden
	}
	if recorded := b.recordedLeaf(node); recorded != nil {
		return recorded
	}
	switch node.Type {
	case schema.Boolean:
		return Bool
	case schema.Integer:
		if node.IsInt32() {
			return Int32
		}
		return Int64
	case schema.Number:
		return Float64
	case schema.String:
		return b.stringType(node)
	case schema.IntOrString:
		if node.IsQuantity() {
			return Quantity
		}
		return IntOrString
	case schema.List:
		return SliceOf(b.elemType(node.Elem))
	case schema.Map:
		return MapOf(b.elemType(node.Elem))
	case schema.Struct:
		return b.structType(node)
	case schema.FreeForm:
		return RawExtension
	default:
		return JSON
	}
}

func (b *builder) elemType(node *schema.Node) *Type {
	elem := b.typeOf(node)
	if (node.Nullable || b.isUpjet(node) && holdsByPointer(node)) && !elem.Is(JSON) {
		return elem.Nilable()
	}
	return elem
}

func (b *builder) stringType(node *schema.Node) *Type {
	switch values := node.StringEnum(); {
	case b.isUpjet(node):
		return String
	case len(values) > 0:
		decl := b.declare(Enum, node)
		decl.isPlainData = true
		for _, value := range values {
			decl.Constants = append(decl.Constants, &Constant{Value: value})
		}
		return TypeOf(decl)
	case node.Format == "date-time":
		return Time
	case node.Format == "byte":
		return Bytes
	default:
		return String
	}
}

func (b *builder) structType(node *schema.Node) *Type {
	if b.isBlock(node) {
		return b.blockType(node)
	}
	if !b.isSection(node) && !b.isOverriddenWithin(node) && b.spellingOf(node).TypeName == "" {
		if imported := b.runtimeType(node); imported != nil {
			return imported
		}
		if b.LeavesChoices {
			return b.replaceableStruct(node)
		}
		if known := MetaTypeFor(node); known != nil {
			return known
		}
		if b.Reuse != nil {
			if reused := b.Reuse(node); reused != nil {
				return reused
			}
		}
		if b.kind.Schema.HasForProvider() {
			if common := crossplane.CommonOf(node); common != nil {
				return b.commonType(common, node)
			}
		}
	}
	decl := b.declare(Struct, node)
	b.fillStruct(decl)
	return TypeOf(decl)
}

// isOverriddenWithin reports whether the config needs the node to have a type of its own.
func (b *builder) isOverriddenWithin(node *schema.Node) bool {
	if len(b.Overrides) == 0 {
		return false
	}
	found := b.Overrides[node].TypeName != ""
	node.Walk(func(below *schema.Node) bool {
		if _, overridden := b.Overrides[below]; overridden && below != node {
			found = true
		}
		return !found
	})
	return found
}

func (b *builder) declare(form DeclForm, node *schema.Node) *Decl {
	decl := &Decl{Form: form, Node: node, Doc: node.Description}
	b.nameAsRecorded(decl)
	b.kind.Nested = append(b.kind.Nested, decl)
	return decl
}

func (b *builder) fillStruct(decl *Decl) {
	node := decl.Node
	var own []*Field
	embedded := cmp.Or(b.kind.Envelope.At(node), b.recordedEmbedded(node))
	for _, property := range node.Properties {
		if !property.IsObjectHeader() && !embedded.Has(property.Key) {
			own = append(own, b.field(property))
		}
	}
	b.nameFields(node, own, embedded)
	b.tagForTerraform(node, own)
	if b.isUpjet(node) {
		slices.SortFunc(own, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	}
	decl.Fields = slices.Concat(headerFields(node), b.embeddedFields(embedded), own)
	decl.Open = node.Open
	decl.Finish()
}

// headerFields hold apiVersion, kind and metadata. An embedded resource's
// metadata has a name, or controller-gen would take its struct for a kind.
func headerFields(node *schema.Node) []*Field {
	if node.Role != schema.Root && !node.EmbeddedResource {
		return nil
	}
	metadata := &Field{Name: "ObjectMeta", Key: "metadata", Type: ObjectMeta, Embedded: true, Presence: OmitEmpty}
	if node.Role != schema.Root {
		metadata = &Field{Name: "Metadata", Key: "metadata", Node: node.Property("metadata"), Type: ObjectMeta}
		if !slices.Contains(node.RequiredKeys, "metadata") {
			metadata.Type, metadata.Presence = ObjectMeta.Nilable(), OmitEmpty
		}
	}
	return []*Field{{Name: "TypeMeta", Type: TypeMeta, Embedded: true}, metadata}
}

package tfapi

// metadata returns the attribute for what a user sets in an object's own metadata.
func (d *DataSource) metadata() *Attribute {
	declared := d.Kind.Schema.Property("metadata")
	field := func(key string, of *Type, description string) *Attribute {
		attribute := &Attribute{Name: Snake(key), Key: key, Type: of, Description: description, IsObjectName: key == "name"}
		if of.Node = declared.Find(key); of.Node != nil {
			d.byNode[of.Node] = attribute
		}
		return attribute
	}
	text := func() *Type { return &Type{Sort: String} }
	attributes := []*Attribute{field("name", text(), "The name of the object. Required unless generate_name is set.")}
	if d.Kind.Namespaced {
		attributes = append(attributes, field("namespace", text(), "The namespace of the object. If unset, whatever applies the manifest chooses it."))
	}
	attributes = append(attributes,
		field("labels", &Type{Sort: Map, Elem: text()}, "Keys and values by which objects are selected."),
		field("annotations", &Type{Sort: Map, Elem: text()}, "Keys and values for tools to read."),
		field("generateName", text(), "The start of a name that the server completes."),
		field("finalizers", &Type{Sort: List, Elem: text()}, "What must be done before the object is deleted."),
		field("ownerReferences", &Type{Sort: List, Elem: ownerReference()}, "The objects with which this one is deleted."))
	metadata := &Attribute{
		Name: "metadata", Key: "metadata", Required: true, Description: "What identifies the object.",
		Type: &Type{Sort: Object, Node: declared, Attributes: attributes},
	}
	if declared != nil {
		d.byNode[declared] = metadata
	}
	return metadata
}

func ownerReference() *Type {
	field := func(key string, sort Sort, required bool) *Attribute {
		return &Attribute{Name: Snake(key), Key: key, Type: &Type{Sort: sort}, Required: required}
	}
	return &Type{Sort: Object, Attributes: []*Attribute{
		field("apiVersion", String, true), field("kind", String, true), field("name", String, true), field("uid", String, true),
		field("controller", Bool, false), field("blockOwnerDeletion", Bool, false),
	}}
}

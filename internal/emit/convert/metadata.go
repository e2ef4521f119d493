package convert

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// serverMetadata are the keys of metadata that a server sets.
var serverMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid",
}

// lastApplied is kubectl's copy of the whole manifest.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// withoutServerFields copies what it changes, since documents may share nodes.
func withoutServerFields(document *yaml.Node) *yaml.Node {
	return edited(document, func(key string, value *yaml.Node) *yaml.Node {
		switch key {
		case "status":
			return nil
		case "metadata":
			return edited(value, usersMetadata)
		default:
			return value
		}
	})
}

func usersMetadata(key string, value *yaml.Node) *yaml.Node {
	switch {
	case slices.Contains(serverMetadata, key):
		return nil
	case key != "annotations" || yamltree.Get(value, lastApplied) == nil:
		return value
	case len(value.Content) == 2:
		return nil
	default:
		return edited(value, func(key string, value *yaml.Node) *yaml.Node {
			if key == lastApplied {
				return nil
			}
			return value
		})
	}
}

// edited returns a mapping with each value replaced, and without those for which edit returns nil.
func edited(mapping *yaml.Node, edit func(key string, value *yaml.Node) *yaml.Node) *yaml.Node {
	if mapping.Kind != yaml.MappingNode {
		return mapping
	}
	result := *mapping
	result.Content = nil
	for key, value := range yamltree.Pairs(mapping) {
		if value = edit(key.Value, value); value != nil {
			result.Content = append(result.Content, key, value)
		}
	}
	return &result
}

// anything is the schema of what is inside a free-form value.
var anything = &schema.Node{Role: schema.Property, Type: schema.Any, Nullable: true, Constraints: new(schema.Constraints)}

// header is the schema of what every object has, whatever its CRD declares.
var header = func() *schema.Node {
	of := func(sort schema.Type, elem *schema.Node) *schema.Node {
		return &schema.Node{Role: schema.Property, Type: sort, Elem: elem, Constraints: new(schema.Constraints)}
	}
	object := func(properties map[string]*schema.Node) *schema.Node {
		node := of(schema.Struct, nil)
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			property := *properties[key]
			property.Key = key
			node.Properties = append(node.Properties, &property)
		}
		return node
	}
	text, flag, count, moment := of(schema.String, nil), of(schema.Boolean, nil), of(schema.Integer, nil), of(schema.String, nil)
	moment.Format = "date-time"
	owner := object(map[string]*schema.Node{"apiVersion": text, "kind": text, "name": text, "uid": text, "controller": flag, "blockOwnerDeletion": flag})
	return object(map[string]*schema.Node{"apiVersion": text, "kind": text, "metadata": object(map[string]*schema.Node{
		"name": text, "generateName": text, "namespace": text, "labels": of(schema.Map, text), "annotations": of(schema.Map, text),
		"finalizers": of(schema.List, text), "ownerReferences": of(schema.List, owner),
		// An embedded object keeps these.
		"creationTimestamp": moment, "deletionGracePeriodSeconds": count, "deletionTimestamp": moment, "generation": count,
		"managedFields": of(schema.List, anything), "resourceVersion": text, "selfLink": text, "uid": text,
	})})
}()

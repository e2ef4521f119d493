package jsonschema

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdloom/crdloom/internal/schema"
)

// ofKind returns the schema of a whole manifest.
func ofKind(kind *schema.Kind) *keywords {
	root := kind.Schema
	k := place{node: root, shape: root}.schema(false)
	k.Draft, k.Title = draft, cmp.Or(k.Title, kind.Name)
	for _, pinned := range [][2]string{{"apiVersion", kind.APIVersion()}, {"kind", kind.Name}} {
		key := pinned[0]
		value, _ := json.Marshal(pinned[1])
		k.set(key, &keywords{Description: k.headerDescription(key), Type: typeNames{"string"}, Enum: []json.RawMessage{value}})
		k.require(key)
	}
	if !kind.Served {
		// With no file, kubeconform could skip the object. No apiVersion matches this pattern, and a validator that quotes it gives the reason.
		k.Properties["apiVersion"].addPattern("^a served version$", "a served version")
	}
	k.setMetadata(root, rootMetadata(kind))
	k.require("metadata")
	if kind.Scale != nil {
		k.narrowReplicas(kind.Scale.SpecReplicasPath)
		k.narrowReplicas(kind.Scale.StatusReplicasPath)
	}
	if status := root.Property("status"); status != nil && kind.HasStatusSubresource {
		k.set("status", keysOnly(status))
		k.Required = slices.DeleteFunc(k.Required, func(key string) bool { return key == "status" })
	}
	return k
}

// narrowReplicas applies the range that the scale subresource implies.
func (k *keywords) narrowReplicas(path string) {
	for key := range strings.SplitSeq(strings.TrimPrefix(path, "."), ".") {
		if k = k.Properties[key]; k == nil {
			return
		}
	}
	k.narrow(0, math.MaxInt32)
}

func (k *keywords) headerDescription(key string) string {
	if declared := k.Properties[key]; declared != nil && declared.Description != "" {
		return declared.Description
	}
	return cmp.Or(metav1.TypeMeta{}.SwaggerDoc()[key], metav1.ObjectMeta{}.SwaggerDoc()[""])
}

// addEmbeddedHeader adds what a server asks of every embedded resource.
func (k *keywords) addEmbeddedHeader(n *schema.Node) {
	for _, key := range []string{"apiVersion", "kind"} {
		text := cmp.Or(k.Properties[key], new(keywords))
		text.Description = k.headerDescription(key)
		if !isDefaulted(n.Property(key)) {
			text.Type = typeNames{"string"}
			k.require(key)
		}
		k.set(key, text)
	}
	k.Properties["apiVersion"].addPattern(`^(/|[^/]+/?|[^/]*/[^/]+)$`, "a version, or a group and a version")
	k.Properties["kind"].addPattern(`^[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?$`, "the name of a kind")
	metadata := embeddedMetadata()
	if slices.Contains(k.Required, "metadata") {
		metadata.Type = typeNames{"object"}
	}
	k.setMetadata(n, metadata)
}

// setMetadata adds to Kubernetes' metadata what the CRD says of it. That is
// like a branch: it may limit keys, but a server prunes by ObjectMeta alone.
func (k *keywords) setMetadata(holder *schema.Node, metadata *keywords) {
	metadata.Description = k.headerDescription("metadata")
	k.set("metadata", metadata)
	declared := holder.Property("metadata")
	if declared == nil || len(declared.Properties) == 0 && len(declared.RequiredKeys) == 0 {
		return
	}
	limits := place{declared, declared, true}.schema(true)
	for key, property := range limits.Properties {
		if known := metadata.Properties[key]; known != nil {
			known.Description, known.Default = cmp.Or(property.Description, known.Description), property.Default
			property.Description, property.Default = "", nil
		}
	}
	limits.Description = ""
	metadata.AllOf = append(metadata.AllOf, limits)
}

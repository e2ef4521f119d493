package short

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/random"
)

// grower changes CRDs in the ways that must break no caller.
type grower struct {
	*random.Source
	crds []*apiextensionsv1.CustomResourceDefinition
	// versions counts those added, so that each has a name of its own.
	versions int
}

var kindNames = []string{"Device", "Port", "DeviceSpec", "Range", "Name", "PortList2", "Type", "Hub", "DevicePort"}

func (g *grower) grow() {
	crd := g.crds[g.IntN(len(g.crds))]
	version := &crd.Spec.Versions[g.IntN(len(crd.Spec.Versions))]
	switch choice := g.IntN(20); {
	case choice == 0 && len(g.crds) < len(kindNames):
		added := g.CRD("example.com", kindNames[len(g.crds)], version.Name)
		if g.IntN(2) == 0 {
			added.Spec.Versions[0].Schema = version.Schema.DeepCopy()
		}
		g.crds = append(g.crds, added)
	case choice == 1:
		g.versions++
		added := version.DeepCopy()
		added.Name, added.Storage = fmt.Sprint([]string{"v", "v1beta"}[g.IntN(2)], g.versions+1), false
		crd.Spec.Versions = append(crd.Spec.Versions, *added)
	case choice < 6:
		g.addRivals()
	case choice < 8:
		g.outgrow()
	default:
		g.growBelow(version.Schema.OpenAPIV3Schema, version.Schema.OpenAPIV3Schema)
	}
}

// growBelow adds a field or an enum value somewhere, and rewords the descriptions on the way.
func (g *grower) growBelow(props, root *random.Props) {
	props.Description = []string{props.Description, g.Text(), "PortRange is a range of ports."}[g.IntN(3)]
	switch keys := slices.Sorted(maps.Keys(props.Properties)); {
	case props.Enum != nil:
		value, _ := json.Marshal(g.Keys[g.IntN(len(g.Keys))])
		props.Enum = append(slices.Clip(props.Enum), apiextensionsv1.JSON{Raw: value})
	case props.Items != nil:
		g.growBelow(props.Items.Schema, root)
	case props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil:
		g.growBelow(props.AdditionalProperties.Schema, root)
	case len(keys) > 0 && g.IntN(4) > 0:
		key := keys[g.IntN(len(keys))]
		below := props.Properties[key]
		g.growBelow(&below, root)
		props.Properties[key] = below
	case props.Type == "object" && props.AdditionalProperties == nil:
		g.addField(props, root)
	}
}

func (g *grower) addField(props, root *random.Props) {
	key, field := g.Keys[g.IntN(len(g.Keys))], g.Schema(2)
	// A copy makes a path that has the shape of another.
	if others := root.Properties["spec"].Properties; len(others) > 0 && g.IntN(2) == 0 {
		field = *new(others[slices.Sorted(maps.Keys(others))[g.IntN(len(others))]]).DeepCopy()
	}
	if _, isTaken := props.Properties[key]; isTaken {
		return
	}
	if props.Properties == nil {
		props.Properties = map[string]random.Props{}
	}
	if props.Properties[key] = field; g.IntN(4) == 0 {
		props.Required = append(slices.Clip(props.Required), key)
	}
}

// newGrower starts with one kind in two versions, whose spec has two places for each type of Kubernetes.
func newGrower(seed uint64) *grower {
	g := &grower{Source: random.New(seed)}
	g.Keys = []string{"name", "port", "ports", "getPort", "range", "podIP", "podIp", "status", "spec", "type", "deepCopy", "a,b", "http", "HTTP", "portIsNull"}
	crd := g.CRD("example.com", kindNames[0], "v1alpha1", "v1")
	var peer random.Props
	if err := yaml.Unmarshal([]byte(object(kubernetesFields)), &peer); err != nil {
		panic(err)
	}
	spec := random.Props{Type: "object", Properties: map[string]random.Props{"client": peer, "server": *peer.DeepCopy()}}
	maps.Copy(spec.Properties, crd.Spec.Versions[1].Schema.OpenAPIV3Schema.Properties["spec"].Properties)
	crd.Spec.Versions[1].Schema.OpenAPIV3Schema.Properties["spec"] = spec
	crd.Spec.Versions[0].Schema = crd.Spec.Versions[1].Schema.DeepCopy()
	g.crds = append(g.crds, crd)
	return g
}

// addRivals gives one key to some structs of one shape, each time with a type of its own.
func (g *grower) addRivals() {
	shapeOf := func(props *random.Props) string { return fmt.Sprint(slices.Sorted(maps.Keys(props.Properties))) }
	var shapes []string
	g.eachSchema(func(props *random.Props) {
		if len(props.Properties) > 0 {
			shapes = append(shapes, shapeOf(props))
		}
	})
	shape, key := shapes[g.IntN(len(shapes))], []string{"size", "tls"}[g.IntN(2)]
	g.eachSchema(func(props *random.Props) {
		if _, isTaken := props.Properties[key]; !isTaken && shapeOf(props) == shape && g.IntN(2) == 0 {
			props.Properties[key] = g.Schema(1)
		}
	})
}

// outgrow takes some schemas past the type of Kubernetes that held them.
func (g *grower) outgrow() {
	g.eachSchema(func(props *random.Props) {
		has := func(key string) bool { _, found := props.Properties[key]; return found }
		switch {
		case g.IntN(6) > 0:
		case props.Format == "date-time":
			props.Format = ""
		case props.XIntOrString:
			props.Pattern = ""
		case has("matchLabels"), has("operator"), has("lastTransitionTime"):
			g.addField(props, props)
		}
	})
}

// eachSchema lets change edit every schema below the roots, in a fixed order.
func (g *grower) eachSchema(change func(*random.Props)) {
	var visit func(*random.Props)
	visit = func(props *random.Props) {
		for _, key := range slices.Sorted(maps.Keys(props.Properties)) {
			below := props.Properties[key]
			visit(&below)
			change(&below)
			props.Properties[key] = below
		}
		var elem *random.Props
		if props.Items != nil {
			elem = props.Items.Schema
		} else if props.AdditionalProperties != nil {
			elem = props.AdditionalProperties.Schema
		}
		if elem != nil {
			visit(elem)
			change(elem)
		}
	}
	for _, crd := range g.crds {
		for _, version := range crd.Spec.Versions {
			visit(version.Schema.OpenAPIV3Schema)
		}
	}
}

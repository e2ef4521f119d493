package roundtrip

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/view/reuse"
)

// PlainDifferences is Differences for a Go value that remembers nothing: a literal,
// an apply configuration, or a kind under --keep-unknown=false. It allows what Go's
// types normalise, and finds those in the schema, so as not to share their faults.
// foreign, if set, picks the nodes that have a type of k8s.io/api.
func PlainDifferences(kind *schema.Kind, want, got map[string]any, foreign func(*schema.Node) bool) []string {
	c := &comparison{isManaged: kind.HasForProvider(), foreign: foreign}
	c.compare("", kind.Schema, want, got, false)
	return c.differences
}

// IsReusedByDefault is a foreign for a new folder with short names.
func IsReusedByDefault(node *schema.Node) bool {
	return node.Type == schema.Struct && reuse.Matcher{Refined: true}.Find(node, new(diag.List)) != nil
}

type comparison struct {
	isManaged   bool
	foreign     func(*schema.Node) bool
	differences []string
}

// compare takes a nil node for a free-form value. normalises is set inside the
// types of Kubernetes, which do not tell empty from absent.
func (c *comparison) compare(path string, node *schema.Node, want, got any, normalises bool) {
	normalises = normalises || node != nil && (isKubernetesType(node) || c.foreign != nil && c.foreign(node))
	wantObject, wantsObject := want.(map[string]any)
	gotObject, gotAnObject := got.(map[string]any)
	wantList, wantsList := want.([]any)
	gotList, gotAList := got.([]any)
	switch {
	case wantsObject && gotAnObject:
		c.compareObjects(path, node, wantObject, gotObject, normalises)
	case wantsList && gotAList && len(wantList) == len(gotList):
		for i := range wantList {
			c.compare(fmt.Sprintf("%s[%d]", path, i), child(node, ""), wantList[i], gotList[i], normalises)
		}
	case !sameScalar(node, want, got):
		c.differences = append(c.differences, fmt.Sprintf("%s was %#v, and became %#v", path, want, got))
	}
}

func child(node *schema.Node, key string) *schema.Node {
	switch {
	case node == nil:
		return nil
	case node.Type == schema.List || node.Type == schema.Map:
		return node.Elem
	default:
		return node.Find(key)
	}
}

func (c *comparison) compareObjects(path string, node *schema.Node, want, got map[string]any, normalises bool) {
	for _, key := range Keys(want, got) {
		keyPath, property := schema.JoinPath(path, key), child(node, key)
		isMetadata := key == "metadata" && node != nil && (node.Role == schema.Root || node.EmbeddedResource)
		// A map's entries are data, also inside a type that normalises.
		mayVary := isMetadata || normalises && (node == nil || node.Type != schema.Map)
		wantValue, wanted := want[key]
		gotValue, found := got[key]
		// A spec that is null counts as absent, so it too may come back as zero.
		wanted = wanted && (keyPath != "spec" || wantValue != nil || !c.mayDrop(property, nil))
		switch {
		case wanted && found:
			c.compare(keyPath, property, wantValue, gotValue, normalises || isMetadata)
		case wanted && !c.mayDrop(property, wantValue) && (!mayVary || !isZero(wantValue)):
			c.differences = append(c.differences, fmt.Sprintf("%s was %#v, and is lost", keyPath, wantValue))
		case found && (!mayVary && keyPath != "spec" || !isZero(gotValue)):
			c.differences = append(c.differences, fmt.Sprintf("%s appeared as %#v", keyPath, gotValue))
		}
	}
}

// mayDrop allows for a null that means nothing, for an empty status, initProvider
// or atProvider, and for a zero spec that is invalid.
func (c *comparison) mayDrop(node *schema.Node, value any) bool {
	if node == nil || node.Role != schema.Property {
		return false
	}
	if value == nil {
		return !node.Required && node.Default == nil
	}
	path := node.Path()
	object, isObject := value.(map[string]any)
	if isObject && path == "spec" {
		return !node.Required && isZero(object) && serverRefuses(node, object)
	}
	if !isObject || path != "status" && (!c.isManaged || path != "spec.initProvider" && path != "status.atProvider") {
		return false
	}
	for key, member := range object {
		if !c.mayDrop(node.Find(key), member) {
			return false
		}
	}
	return true
}

// serverRefuses tells apart the random objects that no server would store.
func serverRefuses(node *schema.Node, object map[string]any) bool {
	validator, err := apiserver.NewValidator(node.ValidationProps(), false)
	return err == nil && len(validator.Validate(object)) > 0
}

func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(member any) bool { return !isZero(member) })
	case []any:
		return len(value) == 0
	default:
		// A zero Quantity is written as "0".
		return value == nil || value == "0" || reflect.ValueOf(value).IsZero()
	}
}

func isKubernetesType(node *schema.Node) bool {
	if len(node.Properties) != 2 && len(node.Properties) != 6 {
		return false
	}
	var keys []string
	for _, property := range node.Properties {
		keys = append(keys, property.Key)
	}
	joined := strings.Join(keys, " ")
	return joined == "matchExpressions matchLabels" || joined == "lastTransitionTime message observedGeneration reason status type"
}

func sameScalar(node *schema.Node, want, got any) bool {
	switch {
	case reflect.DeepEqual(want, got):
		return true
	case want == nil || got == nil:
		return false
	case node != nil && node.IsQuantity():
		a, errA := resource.ParseQuantity(fmt.Sprint(want))
		b, errB := resource.ParseQuantity(fmt.Sprint(got))
		return errA == nil && errB == nil && a.Cmp(b) == 0
	case node != nil && reuse.IsDuration(node):
		a, errA := time.ParseDuration(fmt.Sprint(want))
		b, errB := time.ParseDuration(fmt.Sprint(got))
		return errA == nil && errB == nil && a == b
	case node != nil && node.Format == "date-time":
		a, errA := time.Parse(time.RFC3339, fmt.Sprint(want))
		b, errB := time.Parse(time.RFC3339, fmt.Sprint(got))
		return errA == nil && errB == nil && a.Unix() == b.Unix()
	}
	// JSON does not tell 2.0 from 2.
	whole, isWhole := got.(int64)
	return isWhole && want == float64(whole)
}

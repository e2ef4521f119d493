package diff_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/templates/validation/serverrules"
	"github.com/crdloom/crdloom/test/testenv/crdrules"
)

type definition = apiextensionsv1.CustomResourceDefinition

// isAccepted reports whether an API server would install a CRD.
func isAccepted(tb testing.TB, written *definition) bool {
	// The server's check panics on a few schemas, such as a rule below a field of no type.
	defer func() { _ = recover() }()
	return !slices.ContainsFunc(crdrules.Errors(tb, written), func(err *field.Error) bool {
		// Real CRDs have limits on size for the sake of a rule's cost. Those would only hide other changes.
		return !strings.Contains(err.Detail, "cost")
	})
}

// server has the API server's code for the first version of a CRD, from the schemas as they are written and not from our model.
type server struct {
	own, storage *serverrules.Schema
	structural   *structuralschema.Structural
}

func newServer(tb testing.TB, crd *definition) *server {
	s := new(server)
	for i, version := range crd.Spec.Versions {
		schema, err := serverrules.NewSchema(version.Schema.OpenAPIV3Schema, true)
		if err != nil {
			tb.Fatal(err)
		}
		if i == 0 {
			s.own = schema
		} else if version.Storage && crd.Spec.Conversion == nil {
			s.storage = schema
		}
	}
	var props apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil)
	if err == nil {
		s.structural, err = structuralschema.NewStructural(&props)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// create returns an object as it is read back, and why it is refused.
func (s *server) create(object map[string]any) (map[string]any, field.ErrorList) {
	stored := runtime.DeepCopyJSON(object)
	if _, malformed := s.own.Receive(stored); malformed != nil {
		return stored, field.ErrorList{malformed}
	}
	errs := s.own.Check(stored)
	if s.storage != nil {
		_, _ = s.storage.Receive(stored)
		pruning.Prune(stored, s.structural, true)
	}
	return stored, errs
}

// A place is the keys on the way to a value, with "[]" for an item.
type place []string

var pathStep = regexp.MustCompile(`\[\d*\]|\{\}|\w+`)

func placeOf(path string) place {
	steps := pathStep.FindAllString(path, -1)
	for i, step := range steps {
		if step[0] == '[' {
			steps[i] = "[]"
		}
	}
	return steps
}

var pathInText = regexp.MustCompile(`spec[\w.\[\]]*`)

func placeOfFault(fault *field.Error) place {
	if fault.Field == "<nil>" {
		return placeOf(pathInText.FindString(fault.Error()))
	}
	return placeOf(fault.Field)
}

// contains reports whether another place is this one or lies below it. {} stands for any key.
func (p place) contains(other place) bool {
	return len(p) <= len(other) && slices.EqualFunc(p, other[:len(p)], func(a, b string) bool { return a == b || a == "{}" || b == "{}" })
}

func (p place) overlaps(other place) bool { return p.contains(other) || other.contains(p) }

// difference is a value that two objects do not share. A side that lacks it has missing.
type difference struct {
	at      place
	was, is any
}

type missing struct{}

func differences(at place, was, is any) (found []difference) {
	oldFields, wasObject := was.(map[string]any)
	newFields, isObject := is.(map[string]any)
	oldItems, wasList := was.([]any)
	newItems, isList := is.([]any)
	switch {
	case wasObject && isObject:
		for key, value := range oldFields {
			if _, isKept := newFields[key]; !isKept {
				found = append(found, difference{append(slices.Clone(at), key), value, missing{}})
			}
		}
		for key, value := range newFields {
			if earlier, wasThere := oldFields[key]; wasThere {
				found = append(found, differences(append(slices.Clone(at), key), earlier, value)...)
			} else {
				found = append(found, difference{append(slices.Clone(at), key), missing{}, value})
			}
		}
	case wasList && isList && len(oldItems) == len(newItems):
		for i := range oldItems {
			found = append(found, differences(append(slices.Clone(at), "[]"), oldItems[i], newItems[i])...)
		}
	case !reflect.DeepEqual(was, is):
		found = append(found, difference{at, was, is})
	}
	return found
}

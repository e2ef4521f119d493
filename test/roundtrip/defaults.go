package roundtrip

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip/driver"
)

// checkDefaults compares Default with the server's own code, on each object as it was read
// and as a program would have built it. The result must have the fields of what a server
// stores, and a server must store the same for it as for the object.
func (s Set) checkDefaults(t *testing.T, program string) {
	t.Helper()
	server := defaultingServer{t, KindsByName(s.API), map[*schema.Kind]*structuralschema.Structural{}}
	changed, failures := 0, 0
	for batch := range slices.Chunk(s.Objects, BatchSize) {
		// Each pair is what a server stores, and then what Default made.
		var pairs []map[string]any
		for i, answer := range Run[driver.Defaults](t, program, s.Dir, batch, driver.DefaultsMode) {
			if answer.Error != "" {
				t.Fatalf("%s: Default of a %s: %s", s.Dir, KindOf(batch[i]), answer.Error)
			}
			built := decode(t, answer.Fields)
			pairs = append(pairs, server.stored(built), decode(t, answer.Built))
			if !s.Plain {
				pairs = append(pairs, server.stored(batch[i]), decode(t, answer.Read))
			}
			if string(answer.Fields) != string(answer.Built) {
				changed++
			}
		}
		for _, problem := range s.differingPairs(t, program, server, pairs) {
			if failures++; failures <= 10 {
				t.Errorf("%s: Default of a %s", s.Dir, problem)
			}
		}
	}
	t.Logf("%s: Default changed %d of %d objects, and differed from a server %d times", s.Dir, changed, len(s.Objects), failures)
}

func (s Set) differingPairs(t *testing.T, program string, server defaultingServer, pairs []map[string]any) (problems []string) {
	t.Helper()
	// Nearly all pairs are the same JSON. The rest must be the same in Go.
	var unequal []map[string]any
	for pair := range slices.Chunk(pairs, 2) {
		if len(Differences(pair[0], pair[1])) > 0 {
			unequal = append(unequal, pair...)
		}
	}
	if len(unequal) == 0 {
		return nil
	}
	inGo := Run[driver.Defaults](t, program, s.Dir, unequal, driver.DefaultsMode)
	for i := 0; i < len(unequal); i += 2 {
		differences := Differences(inGo[i].Fields, inGo[i+1].Fields)
		// Plain structs respell a default, as they do any value.
		if !s.Plain {
			differences = append(differences, Differences(unequal[i], server.stored(unequal[i+1]))...)
		}
		if len(differences) > 0 {
			problems = append(problems, KindOf(unequal[i])+": "+strings.Join(differences[:min(5, len(differences))], "; "))
		}
	}
	return problems
}

// defaultingServer only defaults, and so takes invalid objects too.
type defaultingServer struct {
	t       *testing.T
	kinds   map[string]*schema.Kind
	schemas map[*schema.Kind]*structuralschema.Structural
}

func (d defaultingServer) stored(object map[string]any) map[string]any {
	kind := d.kinds[KindOf(object)]
	if d.schemas[kind] == nil {
		var props apiextensions.JSONSchemaProps
		err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(new(kind.Schema.ValidationProps()), &props, nil)
		if err == nil {
			d.schemas[kind], err = structuralschema.NewStructural(&props)
		}
		if err != nil {
			d.t.Fatalf("%s: %v", kind, err)
		}
	}
	stored := runtime.DeepCopyJSON(object)
	defaulting.Default(stored, d.schemas[kind])
	return stored
}

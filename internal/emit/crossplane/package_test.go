package crossplane

import (
	"go/format"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	pt "github.com/crdloom/crdloom/internal/schema/crossplane/providertest"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// emitted returns all the code for some CRDs, which must be as gofmt leaves it, and what Report says.
func emitted(t *testing.T, file *config.Config, runtime *crossplane.Runtime, documents ...string) (string, []diag.Diagnostic) {
	t.Helper()
	api, diags := pt.API(t, schema.Filter{}, documents...), new(diag.List)
	plan := view.NewPlan(api, file, config.Types{Naming: goapi.UpjetNaming, Crossplane: runtime.Name}, diags)
	packages := goapi.Packages(plan.Groups(namesfile.New(), diags, diags))
	var code strings.Builder
	files := SharedExtractors(packages)
	for _, pkg := range packages {
		files = append(files, Package(pkg, runtime, true, diags)...)
	}
	for _, file := range files {
		if formatted, err := format.Source(file.Content); err != nil || string(formatted) != string(file.Content) {
			t.Errorf("gofmt would change %s: %v\n%s", file.Path, err, file.Content)
		}
		code.Write(file.Content)
	}
	Report(packages, diags)
	return code.String(), diags.Sorted()
}

func expectInCode(t *testing.T, code string, pieces map[string]bool) {
	t.Helper()
	for piece, want := range pieces {
		if strings.Contains(code, piece) != want {
			t.Errorf("the code has %q: %t, want %t", piece, !want, want)
		}
	}
}

const networkReference = "network: " + pt.Text + ", networkRef: {description: Reference to a Network to populate network., " + pt.Reference + "}"

func TestUnresolvedReferencesTakeOneLine(t *testing.T) {
	typed := pt.Config(t, "resources: [{kind: Server, terraformType: sky_vm, schemaVersion: 0}]")
	_, notes := emitted(t, typed, crossplane.V2,
		pt.Managed{ForProvider: networkReference}.CRD(), pt.Managed{Group: "batch.sky.example.com", ForProvider: networkReference}.CRD())
	if len(notes) != 2 || notes[0].Severity != diag.Note || notes[1].Severity != diag.Detail {
		t.Fatalf("got %v", notes)
	}
	if count := notes[0].Message; !strings.HasPrefix(count, "2 references are unresolved") || !strings.Contains(count, "gen migrate") || strings.Contains(count, "\n") {
		t.Errorf("the count is %q", count)
	}
	if list := notes[1].Message; strings.Count(list, "field: network, value: FILL-IN") != 2 {
		t.Errorf("the list is %q", list)
	}
}

func TestAnExtractorIsOneHookAndOneNote(t *testing.T) {
	server := pt.Managed{ForProvider: networkReference}.CRD()
	router := strings.NewReplacer("Server", "Router", "servers", "routers").Replace(server)
	code, notes := emitted(t, pt.Config(t, "references: [{field: network, extractor: Path}]"), crossplane.V1, server, router)
	expectInCode(t, code, map[string]bool{
		"referenceExtractors{Server_Extractors.Path, extractors.Path}": true, "referenceExtractors{Router_Extractors.Path, extractors.Path}": true,
		"var Path func(target *unstructured.Unstructured) string": true, "crossplane-runtime/v2": false,
	})
	notes = slices.DeleteFunc(notes, func(note diag.Diagnostic) bool {
		return note.Severity != diag.Note || !strings.Contains(note.Message, "hook")
	})
	if len(notes) != 1 || !strings.HasSuffix(notes[0].Message, "and 1 other reference takes code of the provider's own, and fails until your program sets the hook extractors.Path") {
		t.Errorf("got %v", notes)
	}
}

func TestACompositeGetsTheMethodsOfItsRuntime(t *testing.T) {
	for _, runtime := range []*crossplane.Runtime{crossplane.V1, crossplane.V2} {
		code, notes := emitted(t, new(config.Config), runtime, pt.XRD("forProvider: {type: object, properties: {"+networkReference+"}}"))
		expectInCode(t, code, map[string]bool{
			`setCompositeField(value, &in.Spec.Crossplane, "compositionRef")`: true, "func (in *App) SetObservedGeneration(int64) {}": true,
			"ValidateComposed()": true, "GetClaimReference": runtime == crossplane.V1, "ManagementPolicies": false, "ResolveReferences": false,
		})
		if len(notes) > 0 {
			t.Errorf("under %s, got %v", runtime.Name, notes)
		}
	}
}

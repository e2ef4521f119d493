package clients

import (
	"fmt"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

const importPath = "example.com/user/api"

var (
	defaults  = crdloom.TypesOptions{Module: importPath, Clients: true}
	pathNames = crdloom.TypesOptions{Module: importPath, Clients: true, Naming: "path"}
)

func from(input string) crdloom.Options { return crdloom.Options{Inputs: []string{input}} }

// crdsOf takes kinds as "group version Kind plural", and then what spec has.
func crdsOf(tb testing.TB, kinds ...string) crdloom.Options {
	dir := tb.TempDir()
	for i, kind := range kinds {
		parts := append(strings.SplitN(kind, " ", 5), "")
		crd := fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: %s, scope: Namespaced,
  versions: [{name: %s, served: true, storage: true, subresources: {status: {}, scale: {specReplicasPath: .spec.n, statusReplicasPath: .status.n}},
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%[5]s}}}}}}],
  names: {kind: %[3]s, plural: %[4]s}}}`, parts[0], parts[1], parts[2], parts[3], parts[4])
		testenv.WriteTree(tb, dir, map[string]string{fmt.Sprintf("%02d.yaml", i): crd})
	}
	return from(dir)
}

func withFolder(tb testing.TB, inputs crdloom.Options, group, folder string) crdloom.Options {
	dir := tb.TempDir()
	testenv.WriteTree(tb, dir, map[string]string{"crdloom.yaml": "version: 1\ngroups: [{name: " + group + ", folder: " + folder + "}]"})
	inputs.Config = filepath.Join(dir, "crdloom.yaml")
	return inputs
}

func tryGenerate(tb testing.TB, inputs crdloom.Options, options crdloom.TypesOptions) (*crdloom.Result, error) {
	// Nothing is written, so the folder is new to every run.
	options.Dir = filepath.Join(cacheDir, "api")
	return crdloom.Types(tb.Context(), inputs, options)
}

func generate(tb testing.TB, inputs crdloom.Options, options crdloom.TypesOptions) []crdloom.File {
	tb.Helper()
	result, err := tryGenerate(tb, inputs, options)
	if err != nil {
		tb.Fatal(err)
	}
	return result.Outputs[0].Files
}

var awkwardNames = []string{
	"a.example.com v1 Interface interfaces", "a.example.com v1 Type types", "a.example.com v1 Test tests", "a.example.com v1 Windows windows",
	"a.example.com v1 Doc doc", "a.example.com v1 Ctx context", "a.example.com v1 Opts select", "a.example.com v1 Text string",
	"a.example.com v1 Fake fake", "a.example.com v1 Listing list", "a.example.com v1 Namespace namespace", "a.example.com v1 Scale scales",
	"a.example.com v1 Table tables", "a.example.com v1 TableIndex tableindices", "a.example.com v1 TableNamespace tablenamespaces",
	"a.example.com v1 TypedTable typedtables", "a.example.com v1 ExtractTable extracttables", "a.example.com v1 lower-case lower-cases",
	"a.example.com v1 HTTPProxy httpproxies", "a.example.com v1 Expansion expansions", "a.example.com v1 Result results", "a.example.com v1 Err errs",
	"a.example.com v1 Rule rules applyConfiguration: {type: object, properties: {a: {type: string}}}, " +
		"step: {type: object, properties: {applyConfiguration: {type: object, properties: {a: {type: string}}}}}",
	"3d.example.com stable-1 Store stores", "3d.example.com stable1 Shop shops", "start.example.com fake Store stores",
	"meta.example.com v1 Store stores", "autoscaling.example.com v1 Store stores", "go.example.com type Store stores",
	"discovery.example.com client Store stores", "con.example.com internal Store stores",
	"b.example.com object Store stores", "cert-store.example.com v1 Store stores", "cert-store.example.org v1 Store stores",
}

func TestAwkwardNames(t *testing.T) {
	files := generate(t, crdsOf(t, awkwardNames...), pathNames)
	c := typeCheck(t, files)
	c.has("clientset", "Interface.AV1", "Interface.CertStoreExampleComV1", "Interface.CertStoreExampleOrgV1", "Interface.StartExampleComFake")
	c.has("clientset/typed/a.example.com/v1", "AV1Interface.HTTPProxies", "AV1Interface.TableIndices", "AV1Interface.LowerCases", "AV1Interface.List_")
	c.has("listers/a.example.com/v1", "TableNamespaceLister.Get", "TableNamespace_Lister.TableNamespaces")
	c.has("informers", "SharedInformerFactory.X3d", "NewSharedInformerFactory(nil, 0).A().V1().TableIndices().Lister()")
	c.has("informers/a.example.com/v1", "TableIndex_Informer.Lister", "TableIndexInformer.HasSynced")
	c.has("applyconfiguration/a.example.com/v1", `ExtractTable("a", "b")`, `ExtractTable_(nil, "b")`, "RuleSpec().WithStep(RuleStep().WithApplyConfiguration(RuleStepApplyConfiguration_()))")

	reversed := slices.Clone(awkwardNames)
	slices.Reverse(reversed)
	if !reflect.DeepEqual(files, generate(t, crdsOf(t, reversed...), pathNames)) {
		t.Error("the order of the inputs changed the output")
	}
}

func TestAGroupsFolderNamesItsClients(t *testing.T) {
	inputs := crdsOf(t, "edge.example.com v1 Store stores", "edge.example.org v1 Store stores")
	c := typeCheck(t, generate(t, withFolder(t, inputs, "edge.example.org", "vendors/other-edge"), defaults))
	c.has("clientset", "Interface.EdgeV1", "Interface.VendorsOtherEdgeV1")
	c.has("listers/vendors/other-edge/v1", "NewStoreLister")
}

func TestAFolderKeepsItsNameBesideAGroupWithThatLabel(t *testing.T) {
	inputs := crdsOf(t, "edge.example.com v1 Store stores", "edge.example.org v1 Store stores", "edge.example.net v1 Store stores")
	dir := t.TempDir()
	testenv.WriteTree(t, dir, map[string]string{"crdloom.yaml": "version: 1\ngroups: [{name: edge.example.org, folder: edge}, {name: edge.example.net, folder: edge.next}]"})
	inputs.Config = filepath.Join(dir, "crdloom.yaml")
	c := typeCheck(t, generate(t, inputs, defaults))
	c.has("clientset", "Interface.EdgeV1", "Interface.EdgeNextV1", "Interface.EdgeExampleComV1")
	c.has("informers", "SharedInformerFactory.Edge")
}

func TestAGroupMayHaveTheTrackersFolder(t *testing.T) {
	options := crdloom.TypesOptions{Module: importPath, Validation: true}
	c := typeCheck(t, generate(t, withFolder(t, crdsOf(t, "a.example.com v1 Store stores"), "a.example.com", "faketracker"), options))
	c.has("../faketracker", "New")
	c.has("../faketracker/v1", "Store{}")
}

func TestErrors(t *testing.T) {
	wantError := func(inputs crdloom.Options, want string) {
		t.Helper()
		if _, err := tryGenerate(t, inputs, defaults); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	inputs := crdsOf(t, "a.example.com v1 Store stores")
	wantError(withFolder(t, inputs, "a.example.com", "client/a"), "--clients writes to the folder client; choose another for a.example.com")

	t.Setenv("PATH", t.TempDir())
	wantError(inputs, "--clients: the go command is not on PATH")
}

func TestWindowsCanHoldEveryFile(t *testing.T) {
	options := defaults
	options.Conversion, options.Validation, options.KeepUnknown, options.EmbedCRDs, options.Getters = new(true), true, true, true, true
	files := generate(t, crdsOf(t, "aux.example.com v1 Aux aux", "aux.example.com nul Aux aux", "aux.example.com v1 Con con",
		"prn.example.com com1 Nul nul", "prn.example.com com1 Prn prn"), options)
	for _, file := range files {
		if err := module.CheckFilePath(file.Path); err != nil {
			t.Error(err)
		}
	}
	typeCheck(t, files).has("clientset/typed/aux_.example.com/v1", "AuxV1Interface.Aux")
}

// The names must survive the edits that take newer features out. make corpus
// checks the result against each release's own client-go.
func TestAwkwardNamesOnAnOlderRelease(t *testing.T) {
	options := defaults
	options.Kubernetes = "1.34"
	c := typeCheck(t, generate(t, crdsOf(t, awkwardNames...), options))
	c.has("informers/a.example.com/v1", "TypedTableInformer.Lister", "TableIndexInformer.Lister", "NewTypedTableInformer")
}

func TestConfigurationsPassBetweenVersionsUnderShortNames(t *testing.T) {
	const spec = "tls: {type: object, properties: {mode: {type: string, enum: [strict]}, ttl: {type: integer, nullable: true, default: 1}}}"
	options := defaults
	options.Conversion = new(true)
	c := typeCheck(t, generate(t, crdsOf(t, "a.example.com v1alpha1 Probe probes "+spec, "a.example.com v1 Monitor monitors "+spec), options))
	const folder = importPath + "/client/applyconfiguration/a.example.com/"
	older, newer := c.packages[folder+"v1alpha1"].Scope().Lookup("TLS"), c.packages[folder+"v1"].Scope().Lookup("TLS")
	if older == nil || newer == nil || !types.Identical(older.Type(), newer.Type()) {
		t.Errorf("the two versions have %v and %v", older, newer)
	}
	c.has("applyconfiguration/a.example.com/v1alpha1", `ProbeSpec().WithTLS(TLS().WithMode("strict").WithTTLNull())`)
}

func TestSharedEdgeCases(t *testing.T) {
	for _, options := range []crdloom.TypesOptions{defaults, pathNames} {
		options.Validation, options.ShareTypes = true, true
		typeCheck(t, generate(t, from(testenv.Shared(t, "cases", "crds")), options)).has("clientset/fake", "NewClientset().ReservedV1().Packages")
	}
}

func TestWithOtherFlags(t *testing.T) {
	options := defaults
	options.Naming, options.Crossplane, options.Validation, options.ReuseK8s = "upjet", "v2", true, true
	typeCheck(t, generate(t, from(testenv.Repo("crds")), options)).
		has("applyconfiguration/cloud.example.com/v1beta1", "DatabaseSpec().WithForProvider(DatabaseParameters())")
}

func TestCorpus(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this")
	}
	for _, set := range []string{"operators/gateway-api", "operators/prometheus", "operators/strimzi", "catalog"} {
		t.Run(set, func(t *testing.T) {
			for _, options := range []crdloom.TypesOptions{defaults, pathNames} {
				options.Validation, options.ShareTypes = true, true
				typeCheck(t, generate(t, from(testenv.Shared(t, "corpus", set, "crds")), options)).has("informers", "NewSharedInformerFactory")
			}
		})
	}
}

func BenchmarkClients(b *testing.B) {
	for _, set := range []string{"operators/gateway-api", "operators/prometheus", "gcp"} {
		b.Run(set, func(b *testing.B) {
			crds := testenv.Shared(b, "corpus", set, "crds")
			generate(b, crdsOf(b, "a.example.com v1 Store stores"), defaults)
			for b.Loop() {
				generate(b, from(crds), defaults)
			}
		})
	}
}

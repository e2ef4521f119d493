package docs_test

import (
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func pumps() request { return request{inputs: []string{"testdata/pumps.yaml"}} }

func eachFormat(t *testing.T, r request, check func(*testing.T, *site)) {
	t.Helper()
	for _, format := range formats {
		t.Run(format, func(t *testing.T) { check(t, r.as(format).generate(t)) })
	}
}

func at(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// The CRDs are read as plain YAML here, so as not to share the model's faults.
func TestPagesHaveEveryFieldDescriptionAndManifestOfSharedSets(t *testing.T) {
	for _, folder := range []string{"reference/aks", "reference/tke"} {
		eachFormat(t, sharedSet(t, folder), func(t *testing.T, s *site) {
			files, _ := filepath.Glob(filepath.Join(s.inputs[0], "*.yaml"))
			fields := 0
			for _, file := range files {
				spec := roundtrip.ReadObjects(t, file)[0]["spec"]
				for _, version := range at(spec, "versions").([]any) {
					page := s.page(t, pageOf(at(spec, "group").(string), at(version, "name").(string), at(spec, "names", "kind").(string)))
					fields += checkFields(t, page.ids(), "", squeeze(page.text()), at(version, "schema", "openAPIV3Schema"))
				}
			}
			if t.Logf("%s: %d fields", folder, fields); fields < 100 {
				t.Error("too few fields were checked")
			}
			for _, object := range roundtrip.ReadObjects(t, s.examples[0]) {
				stem := object["apiVersion"].(string) + "/" + strings.ToLower(object["kind"].(string))
				want, _ := yaml.Marshal(object)
				if !slices.ContainsFunc(s.page(t, stem).sources("yaml"), func(got string) bool { return got == string(want) }) {
					t.Errorf("%s lacks the manifest\n%s", stem, want)
				}
			}
			if strings.Contains(s.messages, "not valid") {
				t.Error(s.messages)
			}
		})
	}
}

func checkFields(t *testing.T, ids map[string]element, prefix, text string, schema any) (count int) {
	t.Helper()
	if description, _ := at(schema, "description").(string); !strings.Contains(text, squeeze(description)) {
		t.Errorf("%s lacks its description %q; it has %q", prefix, description, text)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner := at(schema, keyword); inner != nil {
			count += checkFields(t, ids, prefix, text, inner)
		}
	}
	properties, _ := at(schema, "properties").(map[string]any)
	for key, property := range properties {
		own := ids[prefix+key].field()
		if !strings.HasPrefix(own, key+" ") {
			t.Errorf("the field %s%s is missing", prefix, key)
		}
		count += 1 + checkFields(t, ids, prefix+key+".", own, property)
	}
	return count
}

func TestFieldsShowConstraintsAndSpellings(t *testing.T) {
	r := ownCRDs()
	r.inputs = append(r.inputs, pumps().inputs...)
	eachFormat(t, r, func(t *testing.T, s *site) {
		for place, wanted := range map[string][]string{
			"messaging.example.com/v1/queue#spec.brokerName": {
				"string", "required", "immutable", "1 to 63 characters", "a queue cannot move to another broker self == oldSelf",
				"spec.brokerName", "Spec.BrokerName string", "spec.broker_name string",
			},
			"messaging.example.com/v1/queue#spec.consumerSelector.matchExpressions.operator": {
				"spec.consumerSelector.matchExpressions[].operator", "spec.consumer_selector.match_expressions[0].operator",
				"Spec.ConsumerSelector.MatchExpressions[0].Operator metav1.LabelSelectorOperator",
			},
			"cloud.example.com/v1beta1/database#spec.forProvider.region":            {"required", "by a rule of spec"},
			"cloud.example.com/v1beta1/database#spec.forProvider.passwordSecretRef": {"object", "secret The"},
			"plant.example.com/v1/pump#spec.mode":                                   {`"fast", "slow"`, "*PumpMode"},
			"plant.example.com/v1/pump#spec.rate":                                   {"above 0, at most 20", "Default"},
			"plant.example.com/v1/pump#spec.valves":                                 {"[]string", "at most 4 items", "A valve's tag.", `^V\d+(a|b\|c)$`},
		} {
			stem, id, _ := strings.Cut(place, "#")
			wantAll(t, place, s.page(t, stem).ids()[id].field(), wanted...)
		}
		if text := s.page(t, "cloud.example.com/v1beta1/database").ids()["spec.initProvider.region"].field(); strings.Contains(text, "required") {
			t.Errorf("an optional field is marked required: %s", text)
		}
	})
}

func rowsOf(page element) []string {
	var rows []string
	for row := range page.all("tr") {
		rows = append(rows, strings.ReplaceAll(squeeze(row.text()), " · ", " "))
	}
	return rows
}

func TestManagedResource(t *testing.T) {
	eachFormat(t, ownCRDs(), func(t *testing.T, s *site) {
		database := s.page(t, "cloud.example.com/v1beta1/database")
		rows := "\n" + strings.Join(rowsOf(database), "\n") + "\n"
		wantAll(t, "the table", rows, "\nregion required ✓ ✓ ✓\n", "\nid – – ✓\n", "\npasswordSecretRef secret ✓ ")

		fold := database.ids()["spec.providerConfigRef"].holder().Parent
		for fold.Data != "details" {
			fold = fold.Parent
		}
		if text := (element{fold}).field(); !strings.HasPrefix(text, "Standard Crossplane fields") || slices.Contains(fold.Attr, html.Attribute{Key: "open"}) {
			t.Errorf("providerConfigRef is not folded away, but below %.80q", text)
		}
		wantAll(t, "the reference", database.ids()["spec.forProvider.networkIdRef"].field(), "Network in cloud.example.com")
		wantAll(t, "the target", s.files["cloud.example.com/v1beta1/network"+s.extension()], "database"+s.extension()+"#spec.forProvider.networkId")
	})
}

func TestConfigNamesAReferencesTarget(t *testing.T) {
	r := ownCRDs()
	r.config = "testdata/overrides.yaml"
	page := r.generate(t).page(t, "cloud.example.com/v1beta1/database")
	wantAll(t, "the reference", page.ids()["spec.forProvider.networkId"].field(), "Refers to Broker in messaging.example.com")
}

func TestVersions(t *testing.T) {
	eachFormat(t, pumps(), func(t *testing.T, s *site) {
		want := []string{
			"removed spec.legacy boolean",
			"changed spec.rate Default: 1 → 2 Range: at most 10 → above 0, at most 20",
			"changed spec.site Now required",
			"added spec.valves []string",
		}
		if got := rowsOf(s.page(t, "plant.example.com/v1/pump"))[1:]; !slices.Equal(got, want) {
			t.Errorf("the changes are\n%q, want\n%q", got, want)
		}
		wantAll(t, "v1", squeeze(s.page(t, "plant.example.com/v1/pump").text()), "Changes from v1beta1", "storage version", "Cluster")
		wantAll(t, "v2alpha1", squeeze(s.page(t, "plant.example.com/v2alpha1/pump").text()), "Changes from v1 ")
		wantAll(t, "the counts", strings.ReplaceAll(squeeze(s.page(t, "plant.example.com/v1beta1/pump").text()), " · ", " "), "See what v1 changes 1 removed 2 changed 1 added")
		wantAll(t, "v1beta1", squeeze(s.page(t, "plant.example.com/v1beta1/pump").text()), "This version is deprecated. Use v1.")
	})
}

func TestInvalidExamplesAreNamedAndFlagged(t *testing.T) {
	r := pumps()
	r.examples = []string{writeFile(t, filepath.Join(t.TempDir(), "mine.yaml"), `apiVersion: plant.example.com/v1
kind: Pump
metadata: {name: good}
spec: {site: north}
---
apiVersion: plant.example.com/v1
kind: Pump
metadata: {name: bad}
spec: {site: north, rate: 21, speed: 1}
---
apiVersion: plant.example.com/v3
kind: Pump
---
apiVersion: plant.example.com/v1
kind: Pumps
---
{apiVersion: plant.example.com/v1, kind: Pump, spec: {rate: .nan}}
`)}
	eachFormat(t, r, func(t *testing.T, s *site) {
		wantAll(t, "the diagnostics", s.messages,
			`mine.yaml:6:1: warning: the example Pump "bad" is not valid: spec.rate: Invalid value: 21: spec.rate in body should be less than or equal to 20; spec.speed: Forbidden: unknown field`,
			`mine.yaml:11:1: warning: the example is not used: Pump has no version "v3"`,
			`mine.yaml:14:1: warning: the example is not used: the CRDs have no kind "Pumps" in plant.example.com`,
			"mine.yaml:17:1: warning: the example is not used: it has no JSON form",
			"no valid example of plant.example.com/v2alpha1/Pump could be made up")
		wantAll(t, "the example file", s.files["plant.example.com/v1/pump.example.yaml"], "name: good")
		wantAll(t, "v1", squeeze(s.page(t, "plant.example.com/v1/pump").text()), "name: good", "not valid", "less than or equal to 20")
		wantAll(t, "v2alpha1", squeeze(s.page(t, "plant.example.com/v2alpha1/pump").text()), refusal, "no rate will do")
		wantAll(t, "its example file", s.files["plant.example.com/v2alpha1/pump.example.yaml"], "# "+refusal)
		if text := s.page(t, "plant.example.com/v1beta1/pump").text(); strings.Contains(text, refusal) {
			t.Error("a valid example is flagged")
		}
	})
}

const refusal = "This example is not valid."

func TestNoLinkIsBroken(t *testing.T) {
	eachFormat(t, ownCRDs(), checkLinks)
	eachFormat(t, randomKinds(t), checkLinks)
	eachFormat(t, pumpsWithHistory(), checkLinks)
}

func TestNoLinkIsBrokenInSharedCases(t *testing.T) { eachFormat(t, sharedSet(t, "cases"), checkLinks) }

func TestNoLinkIsBrokenInCorpus(t *testing.T) {
	eachFormat(t, request{inputs: corpusSample(t, "gcp", 100)}, checkLinks)
}

func checkLinks(t *testing.T, s *site) {
	anchors, wanted := map[string]bool{}, map[string]string{}
	for _, stem := range append(s.kindPages(), "index") {
		name := stem + s.extension()
		for e := range s.page(t, stem).all("") {
			if id := e.attribute("id"); id != "" {
				if anchors[name+"#"+id] {
					t.Errorf("%s has the id %q twice", name, id)
				}
				anchors[name+"#"+id] = true
			}
			address := e.attribute("href") + e.attribute("src")
			target, err := url.Parse(address)
			switch {
			case address == "", e.Data == "a" && (strings.HasPrefix(address, "http") || strings.HasPrefix(address, "mailto:")):
			case err != nil || target.IsAbs() || strings.HasPrefix(address, "/"):
				t.Errorf("%s loads %s, which is not relative", name, address)
			case target.Path == "":
				wanted[name+"#"+target.Fragment] = name
			default:
				wanted[strings.TrimSuffix(path.Join(path.Dir(name), target.Path)+"#"+target.Fragment, "#")] = name
			}
		}
	}
	for target, from := range wanted {
		if _, isFile := s.files[target]; !isFile && !anchors[target] {
			t.Errorf("%s links to %s, which does not exist", from, target)
		}
	}
	for _, stem := range s.kindPages() {
		if wanted[stem+s.extension()] == "" {
			t.Errorf("nothing links to %s", stem)
		}
	}
}

func TestOutputIgnoresTheOrderOfInputs(t *testing.T) {
	r := randomKinds(t)
	own, _ := filepath.Glob(testenv.Repo("crds", "*.yaml"))
	r.inputs = append(r.inputs, own...)
	first := r.generate(t)
	slices.Reverse(r.inputs)
	slices.Reverse(r.examples)
	if !reflect.DeepEqual(first.files, r.generate(t).files) {
		t.Error("the output differs")
	}
}

func TestCommandWritesTheLayout(t *testing.T) {
	for format, extension := range map[string]string{"html": ".html", "markdown": ".md"} {
		dir := t.TempDir()
		testenv.MustRun(t, dir, []string{"CRDLOOM_CACHE=" + t.TempDir()}, testenv.Gen(t), "docs", testenv.Repo("crds"), "-o", "site", "--format", format)
		files := map[string]string{
			"index" + extension: "Queue", "messaging.example.com/v1/queue" + extension: "k8s_messaging_example_com_queue_v1_manifest",
			"messaging.example.com/v1/queue.example.yaml": "kind: Queue",
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			wantAll(t, name, testenv.ReadFile(t, filepath.Join(dir, "site", name)), files[name])
		}
	}
}

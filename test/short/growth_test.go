package short

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

const (
	text        = "{type: string}"
	labels      = "matchLabels: {type: object, additionalProperties: " + text + "}"
	expressions = "matchExpressions: {type: array, items: {type: object, required: [key, operator], properties: {key: " + text +
		", operator: " + text + ", values: {type: array, items: " + text + "}}}}"
	timestamp = "{type: string, format: date-time}"

	// kubernetesFields get a LabelSelector, a Condition, a Time and, under --reuse-k8s, a Toleration.
	kubernetesFields = "selector: {type: object, properties: {" + labels + ", " + expressions + "}}, since: " + timestamp + ", " +
		"conditions: {type: array, items: {type: object, required: [type, status, reason, message, lastTransitionTime], properties: {type: " + text +
		", status: " + text + ", reason: " + text + ", message: " + text + ", lastTransitionTime: " + timestamp + ", observedGeneration: {type: integer}}}}, " +
		"tolerations: {type: array, items: {type: object, properties: {key: " + text + ", operator: " + text + ", value: " + text +
		", effect: " + text + ", tolerationSeconds: {type: integer}}}}"
)

func object(properties string) string { return "{type: object, properties: {" + properties + "}}" }

// namings are the flags under which growth must break no caller.
var namings = [][]string{
	{"--reuse-k8s"}, {"--reuse-k8s=false"}, {"--naming", "path"}, {"--naming", "path", "--share-types"},
	{"--naming", "upjet", "--share-types", "--reuse-k8s"},
}

func TestGrowthBreaksNoCaller(t *testing.T) {
	module := testenv.NewModule(t)
	chains, steps, edits := len(namings), 5, 0
	if testenv.FullCorpus() {
		chains = 60
	}
	var sets []roundtrip.Set
	for chain := range chains {
		g := newGrower(testenv.Seed()*1000 + uint64(chain))
		dir, inputs := fmt.Sprint("api", chain), fmt.Sprint("crds", chain)
		command := append([]string{"types", inputs, "-o", dir, "--getters", "--no-cache"}, namings[chain%len(namings)]...)
		for step := range steps {
			for i, crd := range g.crds {
				module.Write(fmt.Sprintf("%s/%d.json", inputs, i), asJSON(t, crd))
			}
			said := module.Gen(command...).Stderr
			if strings.Contains(said, " changes from ") {
				t.Errorf("step %d of %s changed a type:\n%s", step, dir, said)
			}
			again := module.Gen(append(command, "--check")...).Stderr
			if !slices.Equal(remedy.FindAllString(said, -1), remedy.FindAllString(again, -1)) {
				t.Errorf("step %d of %s said:\n%s\nand then:\n%s", step, dir, said, again)
			}
			module.Write(fmt.Sprintf("callers%d/step%d/caller.go", chain, step), callerOf(t, module, dir))
			for range 8 {
				g.grow()
			}
		}
		api := roundtrip.Load(t, module.Path(inputs))
		sets = append(sets, roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.RandomObjects(api, 8)})
		// A leading underscore keeps the edited copy out of the build.
		module.Write("_edited"+dir+".yaml", testenv.ReadFile(t, module.Path(dir+"/crdloom-names.yaml")))
		edits += followRemedies(t, module, append(command, "-o", "_edited"+dir, "--names", "_edited"+dir+".yaml"))
	}
	if edits == 0 {
		t.Error("no schema grew past its type")
	}
	module.Go("build", "-p=2", "./...")
	roundtrip.Check(t, module, sets...)
}

// remedy matches a warning's file, line, first place, and the key that the line has.
var remedy = regexp.MustCompile(`(?m)^(\S+):(\d+):\d+: warning: (.+?),? (?:like|has) .* delete the line (".+") of the entry .*`)

// followRemedies makes the edits that a command asks for, one at a time, until it asks for none. It returns their number.
func followRemedies(t *testing.T, module *testenv.Module, command []string) (edits int) {
	t.Helper()
	var mended []string
	for {
		said := module.Gen(command...).Stderr
		warnings := remedy.FindAllStringSubmatch(said, -1)
		if slices.ContainsFunc(warnings, func(w []string) bool { return slices.Contains(mended, w[3]) }) {
			t.Fatalf("after the edits for %q, gen %q said:\n%s", mended, command, said)
		}
		if len(warnings) == 0 {
			return len(mended)
		}
		file, place := warnings[0][1], warnings[0][3]
		number, _ := strconv.Atoi(warnings[0][2])
		key, _ := strconv.Unquote(warnings[0][4])
		lines := strings.Split(testenv.ReadFile(t, module.Path(file)), "\n")
		if !strings.HasPrefix(strings.TrimLeft(lines[number-1], ` "`), key) {
			t.Fatalf("the line is %q, for: %s", lines[number-1], warnings[0][0])
		}
		module.Write(file, strings.Join(slices.Delete(lines, number-1, number), "\n"))
		mended = append(mended, place)
	}
}

func TestGrowthThatClashesBreaksNoCaller(t *testing.T) {
	spec := func(properties string) string { return "spec: " + object(properties) }
	module := testenv.NewModule(t)
	for name, steps := range map[string][2]string{
		"selector": {spec("pods: " + object(labels)), spec("pods: " + object(labels+", "+expressions))},
		"constant": {spec("tier: {type: string, enum: [gold]}"), spec("tier: {type: string, enum: [gold]}, tierGold: " + object("fee: "+text))},
		"twin":     {spec("tier: {type: string, enum: [gold]}"), spec("tier: {type: string, enum: [Gold, gold]}")},
		"status":   {spec("status: " + object("note: "+text)), spec("status: "+object("note: "+text)) + ", status: " + object("ready: "+text)},
		"freeform": {
			spec("extra: {type: object, x-kubernetes-preserve-unknown-fields: true}"),
			spec("extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {note: " + text + "}}"),
		},
	} {
		for i, flags := range namings[1:4] {
			dir := fmt.Sprint(name, i)
			for step, properties := range steps {
				module.Write("crd.yaml", "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster, "+
					"names: {kind: Plan, plural: plans}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: "+object(properties)+"}}]}}")
				module.Gen(append([]string{"types", "crd.yaml", "-o", dir}, flags...)...)
				if step == 0 {
					module.Write("callers/"+dir+"/caller.go", callerOf(t, module, dir))
				}
			}
		}
	}
	module.Go("build", "-p=2", "./callers/...")
}

func TestSharedBumpsBreakNoCaller(t *testing.T) {
	module := testenv.NewModule(t)
	flags := []string{"-o", "api", "--reuse-k8s", "--markers=false"}
	for _, name := range []string{"gateway-api", "prometheus", "gke"} {
		flags[1] = name
		before, after := testenv.Shared(t, "corpus", "bumps", name, "old"), testenv.Shared(t, "corpus", "bumps", name, "new")
		module.Gen(append([]string{"types", before}, flags...)...)
		var report struct {
			Go      []struct{ Package, Identifier, Change string }
			Objects []struct{ Change string }
		}
		if err := json.Unmarshal([]byte(module.TryGen(append([]string{"diff", before, after, "--format", "json"}, flags...)...).Stdout), &report); err != nil {
			t.Fatal(err)
		}
		said := module.Gen(append([]string{"types", after}, flags...)...).Stderr
		for _, change := range report.Go {
			if change.Change == "" || change.Change == "renamed" || change.Change == "type-changed" && !strings.Contains(said, change.Identifier+" changes from") {
				t.Errorf("%s: %+v, and the run said:\n%s", name, change, said)
			}
		}
		t.Logf("%s: %d changes for Go callers, %d for objects", name, len(report.Go), len(report.Objects))
	}
}

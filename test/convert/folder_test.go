package convert_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

var notConverted = regexp.MustCompile(`(?m)^(\S+?:\d+)\S* warning: not converted: `)

func firstGroups(pattern *regexp.Regexp, text string) string {
	var groups []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return strings.Join(groups, " ")
}

func TestAFolderIsTakenAsItShips(t *testing.T) {
	module := testenv.NewModule(t)
	module.Copy(testenv.Repo("test/convert/testdata/shipped"), "in")
	module.Copy(testenv.Repo("crds"), "crds")
	module.Write("more/crd.yaml", testenv.ReadFile(t, testenv.Repo("test/convert/testdata/notes.yaml")))
	module.Write("more/kustomization.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n")
	module.Write("more/template.yaml", queue+"spec:\n  brokerName: {{ .Values.broker }}\n")
	module.Write("more/values.yaml", "kind: Deployment\n")
	module.Write("slip/queue.yaml", strings.Replace(queue, "Queue", "Qeueu", 1))
	module.Write("nameless/queue.yaml", "kind: Queue\n")
	const (
		queues    = "NewQueueOrders NewQueueFixed"
		ofChart   = " in/chart/Chart.yaml:1 in/chart/templates/named.yaml:1 in/chart/values.yaml:1"
		ofOverlay = "in/app/fewer-partitions.yaml:1 in/app/kustomization.yaml:1 in/app/rename.yaml:1 in/app/settings.yaml:1"
	)
	builtIn := " --crds " + testenv.BuiltInDocuments(t)
	for _, c := range []struct {
		args            string
		exitCode        int
		functions, left string
		says            string
	}{
		{"in", 1, queues, "in/app/fewer-partitions.yaml:1 in/app/kustomization.yaml:1 in/app/namespace.yaml:2 in/app/rename.yaml:1 in/app/settings.yaml:1 " +
			"in/app/web.yaml:2 in/app/web.yaml:37" + ofChart + " in/renovate.json:1", "11 manifests not converted"},
		{"in" + builtIn, 1, "NewNamespaceShop NewQueueOrders NewDeploymentWeb NewSecretKeys NewQueueFixed", ofOverlay + ofChart + " in/renovate.json:1", "`kubectl kustomize in/app`"},
		{"in/app/fewer-partitions.yaml in/app/kustomization.yaml in/app/queue.yaml", 1, "NewQueueOrders", ofOverlay, ""},
		{"more", 1, "", `more/crd.yaml:2 more/kustomization.yaml:2 more/template.yaml:6 more/values.yaml:1`, `no kind "Kustomization" of "kustomize.toolkit.fluxcd.io/v1"`},
		{"in --include Queue", 0, queues, "", "leave out 11 manifests"},
		{"in --exclude Namespace,secret,deployments.apps,Kustomization,Chart --exclude-path renovate.json", 0, queues, "", ""},
		{"in/app --exclude core,apps --exclude-path kustomization.yaml", 1, "NewQueueOrders", "in/app/fewer-partitions.yaml:1 in/app/rename.yaml:1 in/app/settings.yaml:1", ""},
		{"in --include Namespace" + builtIn, 0, "NewNamespaceShop", "", ""},
		{"in/chart --include Queue --exclude Chrat", 0, "NewQueueFixed", "", `exclude "Chrat" matches no group, version or kind; did you mean "Chart"?`},
		{"in slip --include Queue", 0, queues, "", `slip/queue.yaml:2:7: warning: --include leaves this out, but the CRDs have no kind "Qeueu"`},
		{"in slip", 1, queues, "-", `slip/queue.yaml:2:7: warning: not converted: the CRDs have no kind "Qeueu"`},
		{"in nameless", 2, "", "-", "nameless/queue.yaml:1:1: this is no Kubernetes object"},
		{"in --include Qeue", 2, "", "", `include "Qeue" matches no group, version or kind; did you mean "Queue"?`},
		{"in --include Broker", 2, "", "", "there is nothing to convert"},
	} {
		result := module.TryGen(slices.Concat([]string{"convert", "--crds", "crds", "-o", "api"}, strings.Fields(c.args))...)
		functions, left := firstGroups(constructor, result.Stdout), firstGroups(notConverted, result.Stderr)
		if result.ExitCode != c.exitCode || functions != c.functions || c.left != "-" && left != c.left || !strings.Contains(result.Stderr, c.says) {
			t.Errorf("gen convert %s: exit %d with %q, and\n%swant %+v", c.args, result.ExitCode, functions, result.Stderr, c)
		}
	}
}

func TestTheLibraryReportsWorkLeft(t *testing.T) {
	report, err := crdloom.Convert(t.Context(), crdloom.Options{Inputs: []string{testenv.Repo("crds")}, Exclude: []string{"Kustomization", "apps", "Secret"}},
		crdloom.ConvertOptions{Manifests: []string{"testdata/shipped/app"}, To: "hcl"})
	if err != nil || !report.Failed {
		t.Fatalf("got %+v and %v, want a report that has failed", report, err)
	}
	wantAll(t, string(report.Content), `"orders" {`)
	wantAll(t, report.Diagnostics[slices.IndexFunc(report.Diagnostics, func(d crdloom.Diagnostic) bool { return d.Severity == crdloom.SeverityWarning })].String(),
		`namespace.yaml:2:7: warning: not converted: the CRDs have no kind "Namespace"`)
}

func TestPickingManifestsChangesNoType(t *testing.T) {
	module := testenv.NewModule(t)
	module.Copy(testenv.Repo("crds"), "crds")
	module.Write("in/queue.yaml", queue+"spec: {brokerName: b, consumerSelector: {}, deadLetter: {queueName: c}}\n")
	module.Write("in/old.yaml", strings.Replace(queue, "/v1", "/v1alpha1", 1))
	module.Write("in/other.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n")
	module.Write("crdloom.yaml", "version: 1\ninputs: [crds]\nexcludePaths: [in]\ntargets:\n- types: {output: api, exclude: [v1alpha1]}\n")
	want := module.Gen("convert", "in/queue.yaml").Stdout
	wantAll(t, want, "DeadLetter: &messagingv1.")

	// The flag does not lift the config's exclude, which would import a package that is not there.
	result := module.TryGen("convert", "in", "--exclude", "Namespace")
	wantAll(t, result.Stderr, "in/old.yaml:2:7: warning: not converted: Queue of messaging.example.com/v1alpha1 is not generated")
	if result.ExitCode != 1 || result.Stdout != want {
		t.Errorf("exit %d with\n%s", result.ExitCode, result.Stdout)
	}
	picked := []string{"convert", "in", "--include", "v1/Queue"}
	before := module.Gen(picked...).Stdout
	module.Gen("run")
	if after := module.Gen(picked...).Stdout; before != want || after != want {
		t.Errorf("before gen run it is\n%s\nand after it\n%s\nwant\n%s", before, after, want)
	}
}

package upjet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane/providertest"
)

// copyOfRain returns a copy of the provider in testdata, in which some text of a file is replaced.
func copyOfRain(t *testing.T, file string, replacements ...string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/rain")); err != nil {
		t.Fatal(err)
	}
	if file != "" {
		before := read(t, filepath.Join(dir, file))
		after := strings.NewReplacer(replacements...).Replace(before)
		if err := os.WriteFile(filepath.Join(dir, file), []byte(after), 0o600); err != nil || before == after {
			t.Fatalf("%s is unchanged: %v", file, err)
		}
	}
	return dir
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// learn returns the facts file and the messages.
func learn(t *testing.T, dir string, include ...string) (facts, messages string) {
	t.Helper()
	var documents []string
	paths, _ := filepath.Glob("testdata/rain/package/crds/*.yaml")
	for _, path := range paths {
		documents = append(documents, read(t, path))
	}
	diags := new(diag.List)
	facts = string(Find([]string{dir}, diags).Facts(providertest.API(t, schema.Filter{Include: include}, documents...), new(config.ProviderFacts), diags))
	return facts, providertest.Messages(diags)
}

func TestFacts(t *testing.T) {
	if got, messages := learn(t, "testdata/rain/apis"); got != read(t, "testdata/rain-facts.yaml") || messages != "" {
		t.Errorf("got the messages %q and:\n%s", messages, got)
	}
}

func TestFind(t *testing.T) {
	p := Find([]string{"testdata/rain/apis/cluster"}, new(diag.List))
	var got []string
	for _, pkg := range p.Packages {
		got = append(got, strings.TrimPrefix(pkg.ImportPath, "example.com/provider-rain/apis/")+" "+pkg.Group+"/"+pkg.Version)
	}
	want := []string{"cluster/compute/v1 compute.rain.example.com/v1", "cluster/net/v1 net.rain.example.com/v1", "cluster/v1 rain.example.com/v1"}
	if !slices.Equal(got, want) || p.Runtime != "v2" || !strings.HasSuffix(filepath.ToSlash(p.CRDs), "rain/package/crds") {
		t.Errorf("got the packages %q, the runtime %s and the CRDs in %s", got, p.Runtime, p.CRDs)
	}
	if Find([]string{"testdata/rain/config", "testdata/missing"}, new(diag.List)) != nil {
		t.Error("found a provider where upjet generated nothing")
	}
	older := copyOfRain(t, "apis/cluster/compute/v1/zz_machine_types.go", "crossplane/apis/v2/core/v2", "crossplane-runtime/apis/common/v1")
	if err := os.Remove(filepath.Join(older, "apis/cluster/compute/v1/zz_generated.resolvers.go")); err != nil {
		t.Fatal(err)
	}
	if runtime := Find([]string{older}, new(diag.List)).Runtime; runtime != "v1" {
		t.Errorf("a provider on the older runtime needs %s", runtime)
	}
}

func TestOneKindStillReadsItsTargets(t *testing.T) {
	facts, messages := learn(t, "testdata/rain/apis/cluster/compute", "Machine")
	if strings.Count(facts, "terraformType") != 1 || !strings.Contains(facts, "value: status.atProvider.zone") || messages != "" {
		t.Errorf("got the messages %q and:\n%s", messages, facts)
	}
}

func TestAnExtractorOutsideTheSourceIsAHook(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/rain/apis")); err != nil {
		t.Fatal(err)
	}
	if facts, _ := learn(t, dir); !strings.Contains(facts, "extractor: ARNExtractor") || !strings.Contains(facts, "value: status.atProvider.mtu1G") {
		t.Errorf("got:\n%s", facts)
	}
}

func TestOnlyAnExtractorThatJustCopiesBecomesAPath(t *testing.T) {
	for _, change := range [][]string{
		{"return arn\n", "return strings.ToUpper(arn)\n"},
		{"return arn\n", "arn = arn[4:]\nreturn arn\n"},
		{"if err != nil {", "if err != nil || !isReady(target) {"},
		{"if err != nil {\n\t\t\treturn \"\"", "if err != nil {\n\t\t\treturn \"unknown\""},
		{"GetString(arnPath)", "GetString(arnPath + suffix)"},
		{"arn, _ := object.GetString(arnPath)", "arn := ARNExtractor()(target)"},
	} {
		if facts, _ := learn(t, copyOfRain(t, "config/common/common.go", change...)); !strings.Contains(facts, "extractor: ARNExtractor") {
			t.Errorf("with %q, the extractor is no hook", change[1])
		}
	}
}

func TestSourceThatCannotBeRead(t *testing.T) {
	const types, methods = "apis/cluster/net/v1/zz_resource_types.go", "apis/cluster/net/v1/zz_resource_terraformed.go"
	for _, test := range []struct{ file, old, replacement, want string }{
		{types, "type Resource struct", "type Resource strut", "zz_resource_types.go:32:21: the provider's source does not parse"},
		{types, "type Resource struct", "type Other struct", "warning: the provider's source has no net.rain.example.com/v1/Resource"},
		{types, `json:"path,`, `json:"route,`, "warning: spec.forProvider of net.rain.example.com/v1/Resource lacks route"},
		{methods, `"rain_net_resource"`, "typeName()", "zz_resource_terraformed.go:3:21: GetTerraformResourceType of Resource does not just return a literal"},
	} {
		if _, messages := learn(t, copyOfRain(t, test.file, test.old, test.replacement)); !strings.Contains(messages, test.want) {
			t.Errorf("got %q, want %q", messages, test.want)
		}
	}
}

func TestTwoExtractorsWithOneNameGetAHookEach(t *testing.T) {
	const resolvers = "apis/cluster/compute/v1/zz_generated.resolvers.go"
	dir := copyOfRain(t, resolvers, "common.ARNExtractor()", "PrefixedID()")
	own := "package v1\n\nfunc PrefixedID() any { return func(any) string { return prefix + suffix } }\n"
	if err := os.WriteFile(filepath.Join(dir, filepath.Dir(resolvers), "own.go"), []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	facts, _ := learn(t, dir)
	for _, want := range []string{"extractor: PrefixedID, sharedExtractor: CommonPrefixedID}", "extractor: PrefixedID, sharedExtractor: V1PrefixedID}"} {
		if !strings.Contains(facts, want) {
			t.Errorf("%q is not in:\n%s", want, facts)
		}
	}
}

func TestTheFactsOfAnotherTargetStay(t *testing.T) {
	earlier := &config.ProviderFacts{Kinds: map[string]config.KindFacts{
		"snow.example.com/v1/Sledge": {TerraformType: "snow_sledge"}, "net.rain.example.com/v1/Resource": {TerraformType: "outdated"},
	}}
	api := providertest.API(t, schema.Filter{}, read(t, "testdata/rain/package/crds/resources.yaml"))
	diags := new(diag.List)
	if facts := string(Find([]string{"testdata/rain"}, diags).Facts(api, earlier, diags)); !strings.Contains(facts, "snow_sledge") || strings.Contains(facts, "outdated") {
		t.Errorf("got:\n%s", facts)
	}
}

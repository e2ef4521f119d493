package migrate_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/testenv"
)

// makeManifests runs controller-gen as kubebuilder's Makefile does, and returns the manifests without their descriptions.
func makeManifests(t *testing.T, m *testenv.Module, controllerGen string) map[string]any {
	t.Helper()
	dir := t.TempDir()
	testenv.MustRun(t, m.Dir, m.Env, controllerGen, "rbac:roleName=manager", "crd:allowDangerousTypes=true", "webhook", "paths=./...", "output:dir="+dir)
	manifests := map[string]any{}
	for name, content := range testenv.ReadTree(t, dir) {
		var manifest any
		if err := yaml.Unmarshal([]byte(content), &manifest); err != nil {
			t.Fatal(err)
		}
		dropDescriptions(manifest)
		manifests[name] = manifest
	}
	return manifests
}

func dropDescriptions(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropDescriptions(item)
		}
	case map[string]any:
		if _, isText := value["description"].(string); isText {
			delete(value, "description")
		}
		dropDescriptions(slices.Collect(maps.Values(value)))
	}
}

// newKubebuilderProject returns a module whose API holds the authors' types, and these fields besides.
func newKubebuilderProject(t *testing.T, fields string) *testenv.Module {
	m, dir, files := testenv.NewModule(t), t.TempDir(), filesOf(t, "markers.txtar")
	testenv.WriteTree(t, dir, files)
	m.Write("api/v1/types.go", strings.Replace(files["user/api/v1/types.go"], "// more fields", fields, 1))
	m.Go("mod", "edit", "-require=example.com/authors@v0.0.0", "-replace=example.com/authors="+filepath.Join(dir, "authors"))
	return m
}

var migrateProject = []string{"migrate", "--from", "example.com/authors/apis/...", "-o", "theirs"}

func TestTheUsersCRDsStayTheSame(t *testing.T) {
	t.Parallel()
	controllerGen := testenv.ControllerGen(t)
	m := newKubebuilderProject(t, "")
	before := makeManifests(t, m, controllerGen)
	if made := slices.Sorted(maps.Keys(before)); !slices.Equal(made, []string{"role.yaml", "shop.example.com_shops.yaml"}) {
		t.Fatalf("controller-gen makes %v", made)
	}
	// Timeout has a hand-written encoder, so its use is listed. Its schema must stay all the same.
	contains(t, exits(t, m.TryGen(migrateProject...), 1).Stdout, "1 use left for you", "Timeout cannot be generated as the authors wrote it")
	m.Go("mod", "edit", "-droprequire=example.com/authors", "-dropreplace=example.com/authors")
	if diff := cmp.Diff(before, makeManifests(t, m, controllerGen)); diff != "" {
		t.Errorf("the manifests have changed (-before +after):\n%s", diff)
	}
	writesNothing(t, m, 0, "run", "--no-cache")
	m.CheckFormat("theirs")
	migrated := testenv.ReadTree(t, m.Dir)
	for name, content := range migrated {
		if strings.Contains(content, "PRIVATE-TEXT") {
			t.Errorf("%s has a comment of the authors'", name)
		}
	}

	t.Run("make generate", func(t *testing.T) {
		testenv.MustRun(t, m.Dir, m.Env, controllerGen, "object", "paths=./...")
		changed := testenv.ReadTree(t, m.Dir)
		maps.DeleteFunc(changed, func(name, content string) bool { return migrated[name] == content })
		if written := slices.Sorted(maps.Keys(changed)); !slices.Equal(written, []string{"api/v1/zz_generated.deepcopy.go"}) {
			t.Errorf("controller-gen has written %v", written)
		}
		m.Go("build", "./...")
	})

	t.Run("a bump", func(t *testing.T) {
		const copied = "crds/authors/net.yaml"
		m.Write(copied, strings.NewReplacer(
			"# new fields", "priority: {type: integer, maximum: 77}", "size: {type: string}", "size: {type: boolean, default: true}", "maxItems: 16", "maxItems: 32",
		).Replace(migrated[copied]))
		m.Gen("run")
		generated := testenv.ReadFile(t, m.Path("theirs/net/v1/route_types.go"))
		contains(t, generated, "MaxItems=4\n", "Maximum=77\n\tPriority ", "+default=true\n\tSize ")
		contains(t, m.Gen("verify", "--config", "crdloom.yaml").Stdout,
			"spec.backends: maxItems: the names file keeps the authors' markers", "CRD versions: 2 checked, 0 differ")
	})

	t.Run("a field that only the CRD has is listed", func(t *testing.T) {
		m := newKubebuilderProject(t, "Pools []netv1.PoolSpec `json:\"pools\"`")
		before := makeManifests(t, m, controllerGen)
		result := m.TryGen(migrateProject...)
		if result.ExitCode != 1 || strings.Count(result.Stdout, "another schema") != 1 || cmp.Equal(before, makeManifests(t, m, controllerGen)) {
			t.Errorf("want exit 1 and one change, got exit %d:\n%s", result.ExitCode, result.Stdout)
		}
		contains(t, result.Stdout, filepath.Join("api", "v1", "types.go")+":35:", "v1.PoolSpec another schema in your CRD: zone is added")
	})
}

func TestFlagsThatChangeTheUsersCRDsAreListed(t *testing.T) {
	t.Parallel()
	const issuer = "meta.Reference another schema in your CRD: it loses +structType=atomic"
	contains(t, writesNothing(t, newKubebuilderProject(t, ""), 1, append(migrateProject, "--markers=false", "--check")...), issuer)

	// The authors' CRDs must come back from what their kinds lead to. Other types keep their markers.
	m := newKubebuilderProject(t, "")
	result := m.TryGen(append(migrateProject, "--make-crds")...)
	contains(t, result.Stdout, "v1.Route another schema")
	contains(t, testenv.ReadFile(t, m.Path("theirs/net/v1/route_types.go")), "MaxItems=16\n")
	contains(t, testenv.ReadFile(t, m.Path("theirs/meta/shared_types.go")), "+structType=atomic\n")
}

func TestANewReleaseRenewsTheMarkers(t *testing.T) {
	t.Parallel()
	const generated = "api/shop/v1/order_types.go"
	s := newShop(t, orderProgram)
	s.migrate()
	contains(t, s.read(generated), "MaxLength=8\n\tSKU ")
	s.Publish("shop@v1.1.0")
	s.Gen("migrate", "--to", "v1.1.0")
	contains(t, s.read(generated), "MaxLength=12\n\tSKU ", "+structType=atomic\n")
}

package migrate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

const prometheus = "github.com/prometheus-operator/prometheus-operator"

var publicAPIs = []struct {
	name, module, from string
	// inputs are nil where gen migrate finds the CRDs. objects is a set of the public CRDs.
	inputs  []string
	objects string
}{
	{"gateway-api", "sigs.k8s.io/gateway-api@v1.6.1", "sigs.k8s.io/gateway-api/apis/...", []string{"go:sigs.k8s.io/gateway-api//config/crd/standard"}, "gateway-api"},
	{
		"prometheus", prometheus + "/pkg/apis/monitoring@v0.93.0", prometheus + "/pkg/apis/monitoring/...",
		[]string{"go:" + prometheus + "@v0.93.0//example/prometheus-operator-crd"}, "prometheus",
	},
	{"cert-manager", "github.com/cert-manager/cert-manager@v1.21.3", "github.com/cert-manager/cert-manager/pkg/apis/...", nil, ""},
}

func TestCorpusTypesAreTheAuthors(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles three large APIs; make corpus runs it")
	}
	for _, api := range publicAPIs {
		t.Run(api.name, func(t *testing.T) {
			m := testenv.NewModule(t)
			_, version, _ := strings.Cut(api.module, "@")
			m.Go("get", api.module, api.from+"@"+version)
			m.Gen(slices.Concat([]string{"migrate", "--from", api.from, "-o", "api"}, api.inputs)...)
			file := namesfile.Parse(names, []byte(testenv.ReadFile(t, m.Path(names))), new(diag.List))
			compareTypes(t, m, file, nil)

			objects := roundtrip.RandomObjects(roundtrip.Load(t, m.Path("crds")), 20)
			if api.objects != "" {
				objects = append(objects, roundtrip.ReadObjects(t, testenv.Shared(t, "corpus", "operators", api.objects, "objects.yaml"))...)
			}
			compareEncodings(t, m, file, objects)
			roundtrip.Check(t, m, roundtrip.Set{Dir: "api", API: roundtrip.Load(t, m.Path("crds")), Objects: objects})
			m.Gen("verify", "--config", "crdloom.yaml")
		})
	}
}

func TestCorpusNewKindsOfAReleaseAreTheAuthors(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles Gateway API twice; make corpus runs it")
	}
	m, api := testenv.NewModule(t), publicAPIs[0]
	module, version, _ := strings.Cut(api.module, "@")
	readNames := func() *namesfile.File {
		return namesfile.Parse(names, []byte(testenv.ReadFile(t, m.Path(names))), new(diag.List))
	}
	m.Go("get", api.from+"@v1.4.0")
	m.Gen(slices.Concat([]string{"migrate", "--from", api.from, "-o", "api"}, api.inputs)...)
	earlier := readNames()
	m.Go("mod", "edit", "-droprequire="+module)
	contains(t, m.TryGen("migrate", "--to", version).Stdout, "ListenerSet: new kind", "0 breaking changes for Go callers")
	m.Gen("run", "--check", "--no-cache")
	m.Go("get", api.from+"@"+version)
	compareTypes(t, m, readNames(), earlier)
}

// typeComparison walks the authors' types beside the generated ones.
type typeComparison struct {
	*testing.T
	// twins has the generated package for each of the authors', by import path.
	twins  map[string]*types.Package
	isSeen map[types.Type]bool
	fields int
}

// compareTypes passes over the kinds that an earlier names file has, if one is given.
func compareTypes(t *testing.T, m *testenv.Module, file, earlier *namesfile.File) {
	patterns := []string{"./api/..."}
	for _, pkg := range file.Packages {
		patterns = append(patterns, pkg.From)
	}
	loaded, err := packages.Load(&packages.Config{Dir: m.Dir, Env: append(os.Environ(), m.Env...), Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the packages do not load: %v", err)
	}
	byPath := map[string]*types.Package{}
	for _, pkg := range loaded {
		byPath[pkg.PkgPath] = pkg.Types
	}
	c := &typeComparison{T: t, twins: map[string]*types.Package{}, isSeen: map[types.Type]bool{}}
	for key, pkg := range file.Packages {
		dir := key
		if group := file.Groups["short"][path.Dir(key)]; group != nil {
			dir = path.Join(groupFolder(t, m, path.Dir(key)), path.Base(key))
		}
		c.twins[pkg.From] = byPath[path.Join(testenv.ModulePath, "api", dir)]
	}
	for groupName, group := range file.Groups["short"] {
		for key, kind := range group.Kinds {
			if earlier != nil && earlier.Group("short", groupName).Kinds[key] != nil {
				continue
			}
			for _, name := range []string{kind.Name, kind.List.Name} {
				c.reach(byPath[kind.Package.From].Scope().Lookup(name).Type())
			}
		}
	}
	constants := 0
	for from, twin := range c.twins {
		for _, name := range byPath[from].Scope().Names() {
			theirs, isConstant := byPath[from].Scope().Lookup(name).(*types.Const)
			if !isConstant || !theirs.Exported() || !c.isSeen[theirs.Type()] {
				continue
			}
			constants++
			if ours, _ := twin.Scope().Lookup(name).(*types.Const); ours == nil || ours.Val().ExactString() != theirs.Val().ExactString() || c.spell(ours.Type()) != c.spell(theirs.Type()) {
				t.Errorf("%v is generated as %v", theirs, ours)
			}
		}
	}
	if t.Logf("%d types, %d fields and %d constants agree", len(c.isSeen), c.fields, constants); c.fields == 0 || constants == 0 {
		t.Error("nothing was compared")
	}
}

func groupFolder(t *testing.T, m *testenv.Module, group string) string {
	_, rest, _ := strings.Cut(testenv.ReadFile(t, m.Path("crdloom.yaml")), "- name: "+group+"\n    folder: ")
	return strings.Fields(rest)[0]
}

// spell writes a type with the generated packages in place of the authors', and with no alias.
func (c *typeComparison) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + c.spell(t.Elem())
	case *types.Slice:
		return "[]" + c.spell(t.Elem())
	case *types.Map:
		return "map[" + c.spell(t.Key()) + "]" + c.spell(t.Elem())
	default:
		return types.TypeString(t, func(pkg *types.Package) string {
			if twin := c.twins[pkg.Path()]; twin != nil {
				return twin.Path()
			}
			return pkg.Path()
		})
	}
}

func (c *typeComparison) reach(t types.Type) {
	if holder, isHolder := types.Unalias(t).(interface{ Elem() types.Type }); isHolder {
		c.reach(holder.Elem())
	}
	theirs, isNamed := types.Unalias(t).(*types.Named)
	if !isNamed || c.isSeen[theirs] || c.twins[theirs.Obj().Pkg().Path()] == nil {
		return
	}
	c.isSeen[theirs] = true
	ours := c.twins[theirs.Obj().Pkg().Path()].Scope().Lookup(theirs.Obj().Name())
	if ours == nil {
		c.Errorf("%v is not generated", theirs)
		return
	}
	theirStruct, isStruct := theirs.Underlying().(*types.Struct)
	ourStruct, _ := ours.Type().Underlying().(*types.Struct)
	if !isStruct || ourStruct == nil {
		if c.reach(theirs.Underlying()); c.spell(theirs.Underlying()) != c.spell(ours.Type().Underlying()) {
			c.Errorf("%v is %v, and is generated as %v", theirs, theirs.Underlying(), ours.Type().Underlying())
		}
		return
	}
	for i, field := range slices.Collect(theirStruct.Fields()) {
		c.fields++
		c.reach(field.Type())
		if want, got := c.spellField(theirStruct, i), c.spellField(ourStruct, i); got != want {
			c.Errorf("%v has %s, and is generated with %s", theirs, want, got)
		}
	}
}

func (c *typeComparison) spellField(structure *types.Struct, i int) string {
	if i >= structure.NumFields() {
		return "no such field"
	}
	field, tag := structure.Field(i), reflect.StructTag(structure.Tag(i)).Get("json")
	// omitempty has no effect on a struct, nor inline on anything.
	if _, isStruct := field.Type().Underlying().(*types.Struct); isStruct {
		tag = strings.NewReplacer(",omitempty", "", ",inline", "").Replace(tag)
	}
	return fmt.Sprintf("%s %s %q, embedded: %t", field.Name(), c.spell(field.Type()), tag, field.Embedded())
}

func compareEncodings(t *testing.T, m *testenv.Module, file *namesfile.File, objects []map[string]any) {
	var imports, adders string
	for i, key := range slices.Sorted(maps.Keys(file.Packages)) {
		if file.Groups["short"][path.Dir(key)] != nil {
			imports, adders = imports+fmt.Sprintf("p%d %q;", i, file.Packages[key].From), adders+fmt.Sprintf("p%d.AddToScheme,", i)
		}
	}
	m.Copy("testdata/encode", "encode")
	m.Write("encode/authors.go", fmt.Sprintf("package main\nimport (%s\"k8s.io/apimachinery/pkg/runtime\")\nvar authors = runtime.NewSchemeBuilder(%s)\n", imports, adders))
	m.Go("build", "-ldflags=-w", "-o", "encode.exe", "./encode")
	var input bytes.Buffer
	for _, object := range objects {
		if err := json.NewEncoder(&input).Encode(object); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), m.Path("encode.exe"))
	command.Stdin = &input
	output, err := command.CombinedOutput()
	if t.Logf("%s", output); err != nil || bytes.Contains(output, []byte(" 0 given")) {
		t.Errorf("the encodings do not agree: %v", err)
	}
}

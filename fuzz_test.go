package crdloom_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"go/format"
	"path"
	"path/filepath"
	"testing"

	"github.com/crdloom/crdloom"
)

// The seeds are small and dense, so that most mutations land on something that counts.
const (
	fuzzHead = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: a.io
  scope: Cluster
  names: {kind: A, plural: as}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
`
	fuzzFields = `              a: &s {type: string, enum: [b, "", B], default: b, description: c}
              b: {type: array, maxItems: 2, items: {<<: *s, nullable: true}}
              c: {type: object, additionalProperties: {type: integer, minimum: 1}}
              d: {x-kubernetes-int-or-string: true, pattern: "^a"}
              "e,": {type: object, x-kubernetes-preserve-unknown-fields: true, required: [f], properties: {f: {type: number}}}
              g: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-validations: [{rule: "true"}], properties: {h: {type: boolean}}}
  - {name: v2, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: *s}}}}}}
`
	fuzzManaged = `              forProvider: {type: object, properties: {a: {type: string}, aRef: {type: object, required: [name], properties: {name: {type: string}}}}}
`
	fuzzLegacy = `{"kind":"List","items":[{"apiVersion":"apiextensions.k8s.io/v1beta1","kind":"CustomResourceDefinition","spec":{"group":"a.io","version":"v1",
"names":{"kind":"A","plural":"as"},"validation":{"openAPIV3Schema":{"properties":{"spec":{"oneOf":[{"required":["a"]}],"properties":{"a":{"type":"string","format":"byte"}}}}}}}}]}`
	fuzzXRD = `apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xas.a.io}
spec:
  group: a.io
  names: {kind: XA, plural: xas}
  claimNames: {kind: A, plural: as}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}
`
)

// fuzzFlags leave out --clients, which runs other programs.
var fuzzFlags = []crdloom.TypesOptions{
	{},
	{Naming: "path", Conversion: new(true), Validation: true, ReuseK8s: true, ShareTypes: true},
	{Naming: "upjet", Crossplane: "v2"},
}

// targetCount is the number of targets that generateTarget knows.
var targetCount = len(fuzzFlags) + 3

// generateTarget makes one of several targets of a file's content, in an empty folder.
func generateTarget(t *testing.T, content []byte, target int) (*crdloom.Result, error) {
	const module = "example.com/api"
	options, dir := crdloom.Options{Inputs: []string{"-"}, Stdin: bytes.NewReader(content), NoCache: true}, t.TempDir()
	switch other := target - len(fuzzFlags); {
	case other < 0:
		types := fuzzFlags[target]
		types.Dir, types.Module = dir, module
		return crdloom.Types(t.Context(), options, types)
	case other == 0:
		return crdloom.Terraform(t.Context(), options, crdloom.TerraformOptions{Dir: dir, Module: module})
	default:
		return crdloom.Docs(t.Context(), options, crdloom.DocsOptions{Dir: dir, Format: []string{"html", "markdown"}[other-1]})
	}
}

// FuzzGenerate holds that any bytes give an error, or files that stay inside the
// target's folder and whose Go is formatted.
func FuzzGenerate(f *testing.F) {
	for _, seed := range []string{fuzzHead + fuzzFields, fuzzHead + fuzzManaged, fuzzLegacy, fuzzXRD} {
		for target := range targetCount {
			f.Add([]byte(seed), uint8(target))
		}
	}
	f.Add(fuzzArchive(f, fuzzLegacy), uint8(0))
	f.Fuzz(func(t *testing.T, content []byte, target uint8) {
		result, err := generateTarget(t, content, int(target)%targetCount)
		if _, isFault := errors.AsType[*crdloom.Error](err); isFault {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		files := result.Outputs[0].Files
		if len(files) == 0 {
			t.Fatal("neither files nor an error")
		}
		seen := map[string]bool{}
		for _, file := range files {
			if !filepath.IsLocal(file.Path) || path.Clean(file.Path) != file.Path || seen[file.Path] {
				t.Errorf("the path %q is unsafe or taken", file.Path)
			}
			seen[file.Path] = true
			if path.Ext(file.Path) != ".go" {
				continue
			}
			if formatted, err := format.Source(file.Content); err != nil || !bytes.Equal(formatted, file.Content) {
				t.Errorf("%s is not gofmt-clean (syntax error: %v)\n%s", file.Path, err, file.Content)
			}
		}
	})
}

func fuzzArchive(f *testing.F, content string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, err := archive.CreateHeader(&zip.FileHeader{Name: "../a.json"})
	if err == nil {
		_, err = file.Write([]byte(content))
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		f.Fatal(err)
	}
	return packed.Bytes()
}

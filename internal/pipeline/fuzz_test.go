package pipeline_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"go/format"
	"path"
	"path/filepath"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/pipeline"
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

// fuzzTargets leave out --clients, which runs other programs.
var fuzzTargets = []func(*testing.T, *pipeline.Job, config.Types) []emit.File{
	func(t *testing.T, job *pipeline.Job, options config.Types) []emit.File {
		return job.Types(t.Context(), options)
	},
	func(t *testing.T, job *pipeline.Job, options config.Types) []emit.File {
		options.Conversion, options.Validation, options.ReuseK8s, options.ShareTypes = new(true), true, true, true
		return job.Types(t.Context(), options)
	},
	func(t *testing.T, job *pipeline.Job, options config.Types) []emit.File {
		options.Naming, options.Crossplane, options.Conversion = "upjet", "v2", new(true)
		return job.Types(t.Context(), options)
	},
	func(t *testing.T, job *pipeline.Job, options config.Types) []emit.File {
		return job.Terraform(t.Context(), config.Terraform{Module: options.Module, Provider: "k8s"})
	},
	func(t *testing.T, job *pipeline.Job, options config.Types) []emit.File {
		return job.Docs(t.Context(), config.Docs{Format: "html", Types: &options, Provider: "k8s"})
	},
	func(t *testing.T, job *pipeline.Job, options config.Types) []emit.File {
		return job.Docs(t.Context(), config.Docs{Format: "markdown", Types: &options, Provider: "k8s"})
	},
}

// FuzzGenerate holds that any bytes give an error, or files that stay inside the
// target's folder and whose Go is formatted.
func FuzzGenerate(f *testing.F) {
	for _, seed := range []string{fuzzHead + fuzzFields, fuzzHead + fuzzManaged, fuzzLegacy, fuzzXRD} {
		for target := range fuzzTargets {
			f.Add([]byte(seed), uint8(target))
		}
	}
	f.Add(fuzzArchive(f, fuzzLegacy), uint8(0))
	f.Fuzz(func(t *testing.T, content []byte, target uint8) {
		job := &pipeline.Job{Config: new(config.Config), Diags: new(diag.List)}
		job.Files = source.Resolve(t.Context(), []string{"-"}, source.Options{Stdin: bytes.NewReader(content)}, job.Diags)
		options := config.Types{Module: "example.com/api", Naming: "path", Crossplane: "none"}
		files := fuzzTargets[int(target)%len(fuzzTargets)](t, job, options)
		if job.Diags.HasErrors() {
			return
		}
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

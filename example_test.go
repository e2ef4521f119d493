package crdloom_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdloom/crdloom"
)

const widget = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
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
                size: {type: integer}
`

func ExampleTypes() {
	result, err := crdloom.Types(context.Background(),
		crdloom.Options{Inputs: []string{"-"}, Stdin: strings.NewReader(widget)},
		crdloom.TypesOptions{Dir: "api", Module: "example.com/shop/api"})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range result.Outputs[0].Files {
		if !strings.HasPrefix(file.Path, "internal/") {
			fmt.Println(file.Path)
		}
	}
	// Output:
	// addtoscheme.go
	// example.com/v1/doc.go
	// example.com/v1/register.go
	// example.com/v1/schemadefaults.go
	// example.com/v1/widget_deepcopy.go
	// example.com/v1/widget_types.go
}

func ExampleResult_Write() {
	dir, err := os.MkdirTemp("", "api")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx := context.Background()
	result, err := crdloom.Types(ctx,
		crdloom.Options{Inputs: []string{"-"}, Stdin: strings.NewReader(widget)},
		crdloom.TypesOptions{Dir: dir, Module: "example.com/shop/api"})
	if err != nil {
		fmt.Println(err)
		return
	}
	written, err := result.Write(ctx)
	fmt.Println(len(written), "written:", err)

	_ = os.Remove(filepath.Join(dir, "addtoscheme.go"))
	drift, _ := result.Check()
	for _, change := range drift {
		fmt.Println("would be", change.Action+":", filepath.Base(change.Path))
	}
	// Output:
	// 21 written: <nil>
	// would be added: addtoscheme.go
}

func ExampleRun() {
	result, err := crdloom.Run(context.Background(), crdloom.Options{Config: "testdata/crdloom.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	for _, output := range result.Outputs {
		fmt.Println(filepath.ToSlash(output.Dir))
	}
	// Output:
	// testdata/messaging
	// testdata/cloud
}

func ExampleDiff() {
	report, err := crdloom.Diff(context.Background(),
		crdloom.Options{Inputs: []string{"crds/queues.yaml"}},
		crdloom.DiffOptions{Old: []string{"crds/queues.yaml", "crds/brokers.yaml"}, Format: "json"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("dropping a kind breaks callers:", report.Failed)
	// Output: dropping a kind breaks callers: true
}

func ExampleError() {
	broken := strings.Replace(widget, "{type: integer}", "{type: array}", 1)
	_, err := crdloom.Types(context.Background(),
		crdloom.Options{Inputs: []string{"-"}, Stdin: strings.NewReader(broken)},
		crdloom.TypesOptions{Dir: "api"})
	if failure, ok := errors.AsType[*crdloom.Error](err); ok {
		for _, d := range failure.Diagnostics {
			fmt.Printf("%s on line %d: %s\n", d.Severity, d.Line, d.Message)
		}
	}
	// Output: error on line 19: spec.size: array has no items; add an items schema
}

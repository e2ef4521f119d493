package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// Object is one of the user's manifests.
type Object struct {
	File     string
	Document *yaml.Node
	Kind     *schema.Kind
}

// Pos returns where the object starts.
func (o Object) Pos() diag.Position { return yamltree.Position(o.File, o.Document) }

// String returns the object's kind and name.
func (o Object) String() string {
	return fmt.Sprintf("%s %q", o.Kind, yamltree.Text(o.Document, "metadata", "name"))
}

// outcome is what templates.VerifyObjects prints for one way of decoding.
type outcome struct {
	Object       json.RawMessage
	Error        string
	UnknownPaths []string
}

func checkObjects(ctx context.Context, module *toolchain.Module, packages []*goapi.Package, objects []Object, diags *diag.List) ([]ObjectResult, error) {
	inputs := make([]json.RawMessage, len(objects))
	hasObject := map[*schema.Kind]bool{}
	for i, object := range objects {
		var err error
		if inputs[i], err = yamltree.JSON(object.Document); err != nil {
			return nil, fmt.Errorf("%s: %w", object.Pos(), err)
		}
		hasObject[object.Kind] = true
	}
	// Compiling is the cost, so packages without an object are left out.
	var importPaths []string
	for _, pkg := range packages {
		for _, kind := range pkg.Kinds {
			if hasObject[kind.Schema] {
				importPaths = append(importPaths, scratchImportPath(pkg))
			}
		}
	}
	outcomes, err := roundTrip(ctx, module, slices.Compact(importPaths), inputs)
	if err != nil {
		return nil, fmt.Errorf("taking the objects through the generated types: %w", err)
	}
	results := make([]ObjectResult, len(objects))
	for i, object := range objects {
		c := &objectComparison{object: object}
		for _, outcome := range outcomes[i] {
			var got any
			if outcome.Error != "" {
				c.changed(place{source: object.Document}, "the generated type cannot hold it: "+outcome.Error)
			} else if err := utiljson.Unmarshal(outcome.Object, &got); err != nil {
				return nil, fmt.Errorf("%s: %w", object.Pos(), err)
			} else {
				c.compare(place{node: object.Kind.Schema, source: object.Document}, yamltree.Value(object.Document), got)
			}
		}
		if unknown := outcomes[i][0].UnknownPaths; len(unknown) > 0 {
			diags.Warnf(object.Pos(), "%s is written back whole, but no Go field shows %s", object, strings.Join(unknown, ", "))
		}
		results[i] = ObjectResult{Object: object, Changes: c.changes}
	}
	return results, nil
}

func roundTrip(ctx context.Context, module *toolchain.Module, importPaths []string, inputs []json.RawMessage) ([][]outcome, error) {
	var imports, registrations strings.Builder
	for i, importPath := range importPaths {
		fmt.Fprintf(&imports, "import api%d %q\n", i, importPath)
		fmt.Fprintf(&registrations, "func init() { builder.Register(api%d.AddToScheme) }\n", i)
	}
	const programFolder = "objects"
	err := module.Write(programFolder, emit.File{Path: "main.go", Content: templates.VerifyObjects},
		emit.File{Path: "packages.go", Content: []byte("package main\n" + imports.String() + registrations.String())})
	if err != nil {
		return nil, err
	}
	program, err := module.Build(ctx, programFolder)
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(inputs)
	if err != nil {
		return nil, err
	}
	output, err := module.Run(ctx, input, program)
	if err != nil {
		return nil, err
	}
	var outcomes [][]outcome
	err = json.Unmarshal(output, &outcomes)
	return outcomes, err
}

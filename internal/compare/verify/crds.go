package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// converter runs templates.VerifyCRDs, and compares the CRDs that it makes.
type converter struct {
	module      *toolchain.Module
	program     string
	target      Target
	standIns    standIns
	packageDone func()
	// sizes has the bytes of each folder's files.
	sizes map[string]int
}

// request asks the program for one package.
type request struct {
	ImportPath string
	// Hidden says what controller-gen cannot find without --make-crds.
	Hidden *hiddenKinds
}

type hiddenKinds struct {
	Group, Version string
	Kinds          []string
}

// conversion is what the program prints for a package.
type conversion struct {
	CRDs   []apiextensionsv1.CustomResourceDefinition
	Errors []string
}

func (c *converter) checkAll(ctx context.Context, files []emit.File) []KindResult {
	c.sizes = map[string]int{}
	for _, file := range files {
		c.sizes[path.Dir(file.Path)] += len(file.Content)
	}
	return parallel.FlatMap(c.batches(), func(batch []*goapi.Package) []KindResult { return c.check(ctx, batch) })
}

// batches gives every core work, in runs of controller-tools that are large
// enough to pay for loading Kubernetes' packages and small enough for memory.
func (c *converter) batches() [][]*goapi.Package {
	const smallest, largest = 1 << 20, 12 << 20
	packages := slices.DeleteFunc(slices.Clone(c.target.Packages), func(pkg *goapi.Package) bool { return pkg.Schema == nil })
	total := 0
	for _, pkg := range packages {
		total += c.sizes[pkg.Dir]
	}
	limit := min(max(total/runtime.GOMAXPROCS(0), smallest), largest)
	var all [][]*goapi.Package
	start, size := 0, 0
	for i, pkg := range packages {
		size += c.sizes[pkg.Dir]
		if size >= limit || i == len(packages)-1 {
			all, start, size = append(all, packages[start:i+1]), i+1, 0
		}
	}
	return all
}

func (c *converter) check(ctx context.Context, batch []*goapi.Package) []KindResult {
	var results []KindResult
	for len(batch) > 0 && ctx.Err() == nil {
		output, runErr := c.convert(ctx, batch)
		decoder := json.NewDecoder(bytes.NewReader(output))
		// If the program dies, that is the fault of the package it had reached. The rest get a new run.
		for alive := true; alive && len(batch) > 0; batch = batch[1:] {
			var converted conversion
			if err := decoder.Decode(&converted); err != nil {
				alive, converted = false, conversion{Errors: []string{errors.Join(runErr, err).Error()}}
			}
			results = append(results, c.checkPackage(batch[0], converted)...)
			if c.packageDone != nil {
				c.packageDone()
			}
		}
	}
	return results
}

func (c *converter) convert(ctx context.Context, batch []*goapi.Package) ([]byte, error) {
	requests := make([]request, len(batch))
	for i, pkg := range batch {
		requests[i].ImportPath = scratchImportPath(pkg)
		if !c.target.Options.MakeCRDs {
			hidden := &hiddenKinds{Group: pkg.Schema.Group, Version: pkg.Schema.Name}
			for _, kind := range pkg.Kinds {
				hidden.Kinds = append(hidden.Kinds, kind.Root.Name)
			}
			requests[i].Hidden = hidden
		}
	}
	input, err := json.Marshal(requests)
	if err != nil {
		return nil, err
	}
	return c.module.Run(ctx, input, c.program)
}

func (c *converter) checkPackage(pkg *goapi.Package, converted conversion) []KindResult {
	results := make([]KindResult, len(pkg.Kinds))
	for i, kind := range pkg.Kinds {
		result := &results[i]
		result.Kind = kind.Schema
		fail := func(message string) {
			result.Differences = append(result.Differences, Finding{Pos: kind.Schema.Pos, Message: message})
		}
		at := slices.IndexFunc(converted.CRDs, func(crd apiextensionsv1.CustomResourceDefinition) bool {
			return crd.Spec.Names.Kind == kind.Root.Name
		})
		switch {
		case c.sizes[pkg.Dir] == 0:
			fail("its package is missing")
		case len(converted.Errors) > 0:
			fail(fmt.Sprintf("controller-tools refuses the package (error 1 of %d): %s", len(converted.Errors), converted.Errors[0]))
		case at < 0:
			fail("controller-tools makes no CRD of " + kind.Root.Name)
		default:
			compareKind(result, &converted.CRDs[at], gapsOf(kind, c.standIns), kind.Envelope)
		}
	}
	return results
}

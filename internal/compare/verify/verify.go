// Package verify proves generated code on the user's own inputs. Packages and
// their files go in; controller-tools turns them back into CRDs, objects go
// through the compiled types, and a report of what differs comes out.
package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/markers"
	"github.com/crdloom/crdloom/templates"
)

const folder = "api"

// ImportPath is that of the folder which packages must be generated for.
const ImportPath = toolchain.ModulePath + "/" + folder

// CanImport reports whether verified code may import a package: the standard
// ones with value types, and Kubernetes' own.
func CanImport(importPath string) bool {
	host, rest, _ := strings.Cut(importPath, "/")
	module, _, _ := strings.Cut(rest, "/")
	return slices.Contains([]string{"time", "encoding", "net"}, host) ||
		host == "k8s.io" && slices.Contains([]string{"api", "apimachinery", "apiextensions-apiserver"}, module)
}

// Package is one generated package.
type Package struct {
	*goapi.Package
	Files []emit.File
	// Originals are the declarations that --share-types made aliases of others.
	Originals map[*goapi.Decl]*goapi.Decl
}

// Options say what to verify besides the CRDs, and how.
type Options struct {
	// Objects must all be of the packages' kinds.
	Objects  []Object
	CacheDir string
	// PackageDone, if set, is called from any goroutine.
	PackageDone func()
}

// Run verifies packages. An error means that the tools could not run.
func Run(ctx context.Context, packages []Package, options Options) (report *Report, err error) {
	module, err := toolchain.New(options.CacheDir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, module.Close()) }()
	for _, pkg := range packages {
		if err := module.Write(folder, pkg.Files...); err != nil {
			return nil, err
		}
	}
	program, err := module.Driver(ctx, "verify", emit.File{Path: "main.go", Content: templates.VerifyCRDs})
	if err != nil {
		return nil, err
	}
	c := &converter{module: module, program: program, packageDone: options.PackageDone}
	report = &Report{Kinds: parallel.FlatMap(batches(packages), func(batch []Package) []KindResult { return c.check(ctx, batch) })}
	if len(options.Objects) > 0 && ctx.Err() == nil {
		report.Objects, err = checkObjects(ctx, module, packages, options.Objects)
	}
	return report, errors.Join(err, ctx.Err())
}

// batches gives every core work, in runs of controller-tools that are large
// enough to pay for loading Kubernetes' packages and small enough for memory.
func batches(packages []Package) [][]Package {
	const smallest, largest = 1 << 20, 12 << 20
	sizes := make([]int, len(packages))
	total := 0
	for i, pkg := range packages {
		for _, file := range pkg.Files {
			sizes[i] += len(file.Content)
		}
		total += sizes[i]
	}
	limit := min(max(total/runtime.GOMAXPROCS(0), smallest), largest)
	var all [][]Package
	start, size := 0, 0
	for i := range packages {
		if size += sizes[i]; size >= limit || i == len(packages)-1 {
			all, start, size = append(all, packages[start:i+1]), i+1, 0
		}
	}
	return all
}

// converter runs templates.VerifyCRDs.
type converter struct {
	module      *toolchain.Module
	program     string
	packageDone func()
}

// conversion is what the program prints for a package.
type conversion struct {
	CRDs   []apiextensionsv1.CustomResourceDefinition
	Errors []string
}

func (c *converter) check(ctx context.Context, batch []Package) []KindResult {
	var results []KindResult
	for len(batch) > 0 && ctx.Err() == nil {
		var importPaths []string
		for _, pkg := range batch {
			importPaths = append(importPaths, pkg.ImportPath)
		}
		output, runErr := c.module.Run(ctx, nil, c.program, importPaths...)
		decoder := json.NewDecoder(bytes.NewReader(output))
		// If the program dies, that is the fault of the package it had reached. The rest get a new run.
		for alive := true; alive && len(batch) > 0; batch = batch[1:] {
			var converted conversion
			if err := decoder.Decode(&converted); err != nil {
				alive, converted = false, conversion{Errors: []string{errors.Join(runErr, err).Error()}}
			}
			results = append(results, checkPackage(batch[0], converted)...)
			if c.packageDone != nil {
				c.packageDone()
			}
		}
	}
	return results
}

func checkPackage(pkg Package, converted conversion) []KindResult {
	sharing := sharingGaps(pkg.Originals)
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
		case len(converted.Errors) > 0:
			fail(fmt.Sprintf("controller-tools refuses the package (error 1 of %d): %s", len(converted.Errors), converted.Errors[0]))
		case at < 0:
			fail("controller-tools makes no CRD of " + kind.Root.Name)
		default:
			compareKind(result, &converted.CRDs[at], slices.Concat(markers.Gaps(pkg.Package, kind), sharing))
		}
	}
	return results
}

// sharingGaps are the descriptions of types that have become one.
func sharingGaps(originals map[*goapi.Decl]*goapi.Decl) []markers.Gap {
	const reason = "the Go type is shared with other fields"
	var gaps []markers.Gap
	for alias, original := range originals {
		gaps = append(gaps, markers.Gap{Node: original.Node, Keyword: "description", Reason: reason})
		gaps = append(gaps, markers.Gap{Node: alias.Node, Keyword: "description", Reason: reason})
		for _, property := range alias.Node.Properties {
			gaps = append(gaps, markers.Gap{Node: property, Keyword: "description", Reason: reason})
		}
	}
	return gaps
}

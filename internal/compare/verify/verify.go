// Package verify proves generated code on the user's own inputs. A target of gen
// types goes in. Its folder is compared with what it should hold, controller-tools
// turns its packages back into CRDs, objects go through the compiled types, and a
// report of what differs comes out.
package verify

import (
	"context"
	"errors"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// Target is what gen types makes of the user's inputs and options.
type Target struct {
	// Packages include those without kinds.
	Packages []*goapi.Package
	Files    []emit.File
	Options  config.Types
	// Dir is the output folder, or "" if there is none.
	Dir        string
	ImportPath string
	// Written are Files as they should be in Dir, where the user's own methods replace some.
	Written []emit.File
	// Listed are the paths that the last run wrote in Dir.
	Listed []string
	// Modules are those that Files need under a Crossplane runtime. Without them,
	// Files are built on the toolchain's pinned modules.
	Modules []module.Version
}

// Options say what to verify besides the CRDs, and how.
type Options struct {
	// Objects must all be of the packages' kinds.
	Objects  []Object
	CacheDir string
	// PackageDone, if set, is called from any goroutine for each package with kinds.
	PackageDone func()
}

const withoutMarkers = "--markers=false leaves out what controller-tools makes a CRD from"

// Run verifies the files in the target's folder, or target.Files if it holds no
// output. diags gets notes on what is not verified. An error means that there is
// no verdict.
func Run(ctx context.Context, target Target, options Options, diags *diag.List) (report *Report, err error) {
	report = &Report{LacksMarkers: !target.Options.WritesMarkers()}
	files := target.Files
	if holdsOutput(target) {
		if files, report.Files, err = readFolder(target); err != nil {
			return nil, err
		}
	} else if target.Dir != "" {
		diags.Notef(diag.Position{}, "%s holds no generated files, so verify checks those that gen types would write there", target.Dir)
	}
	if report.LacksMarkers && len(options.Objects) == 0 {
		if report.Files == nil {
			return nil, errors.New(withoutMarkers + "; check a generated folder with -o DIR, or your manifests with --objects")
		}
		return report, nil
	}

	scratch, err := toolchain.New(options.CacheDir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close(), ctx.Err()) }()
	c := &converter{module: scratch, target: target, standIns: findStandIns(target, diags), packageDone: options.PackageDone}
	if !report.LacksMarkers {
		if c.program, err = scratch.Driver(ctx, "verify", emit.File{Path: "main.go", Content: templates.VerifyCRDs}); err != nil {
			return nil, err
		}
	}
	if err := fillScratch(ctx, scratch, target, files, c.standIns); err != nil {
		return nil, err
	}
	if !report.LacksMarkers {
		report.Kinds = c.checkAll(ctx, files)
	}
	if len(options.Objects) == 0 {
		return report, nil
	}
	report.Objects, err = checkObjects(ctx, scratch, target.Packages, options.Objects, diags)
	// An edited or missing file can keep the types from compiling, and is a finding already.
	if err != nil && report.Files.differs() {
		diags.Notef(diag.Position{}, "the objects are not verified: %v", err)
		return report, nil
	}
	return report, err
}

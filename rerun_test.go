package crdloom_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crdloom/crdloom"
)

// widgetWith returns a CRD with one field, and a warning. Fields of one length give files of one size.
func widgetWith(field string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster,
  names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema:
    {type: object, properties: {untyped: {}, ` + field + `: {type: string}}}}}]}}`
}

// folder is an output folder that runs are repeated on.
type folder struct {
	*testing.T
	dir     string
	options crdloom.Options
}

// generate also reports whether the run had to parse its input.
func (f folder) generate(crd string) (*crdloom.Result, bool) {
	f.Helper()
	var parsed atomic.Bool
	options := f.options
	options.Inputs, options.Stdin, options.Progress = []string{"-"}, strings.NewReader(crd), func(string, int, int) { parsed.Store(true) }
	result, err := crdloom.Types(f.Context(), options, crdloom.TypesOptions{Dir: f.dir, Module: "example.com/api"})
	if err != nil {
		f.Fatal(err)
	}
	return result, parsed.Load()
}

func (f folder) write(result *crdloom.Result, _ ...bool) []crdloom.Change {
	f.Helper()
	changes, err := result.Write(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	return changes
}

func TestARerunRepeatsTheFirstRunWithoutParsing(t *testing.T) {
	f := folder{T: t, dir: t.TempDir()}
	first, _ := f.generate(widgetWith("size"))
	f.write(first)
	second, parsed := f.generate(widgetWith("size"))
	// Only the first run creates a names file, and says so last.
	if parsed || len(first.Diagnostics) != 2 || !reflect.DeepEqual(first.Diagnostics[:1], second.Diagnostics) || !reflect.DeepEqual(first.Outputs, second.Outputs) {
		t.Errorf("parsed: %v; the first run said %v, and the second %v", parsed, first.Diagnostics, second.Diagnostics)
	}
	if _, parsed := f.generate(widgetWith("mass")); !parsed {
		t.Error("another input was not parsed")
	}
	f.options = crdloom.Options{NoCache: true}
	if _, parsed := f.generate(widgetWith("size")); !parsed {
		t.Error("NoCache did not parse")
	}
	f.options = crdloom.Options{OmitUnchanged: true}
	if omitted, _ := f.generate(widgetWith("size")); omitted.Outputs[0].Files[0].Content != nil || len(f.write(omitted)) > 0 {
		t.Error("OmitUnchanged held content, or changed a file")
	}
}

func TestAFolderThatChangesBeforeTheRunHasTheLock(t *testing.T) {
	for _, omit := range []bool{false, true} {
		f := folder{T: t, dir: t.TempDir(), options: crdloom.Options{OmitUnchanged: omit}}
		types := filepath.Join(f.dir, "example.com", "v1", "widget_types.go")
		f.write(f.generate(widgetWith("size")))
		want, _ := os.ReadFile(types)

		waiting, _ := f.generate(widgetWith("size"))
		f.write(f.generate(widgetWith("mass")))
		changes, checkErr := waiting.Check()
		_, writeErr := waiting.Write(t.Context())
		if omit {
			// The run has no content to mend the folder with. The next one sees that, though no size differs.
			for _, err := range []error{checkErr, writeErr} {
				if err == nil || err.Error() != f.dir+": this folder has changed since crdloom found it up to date; run again" {
					t.Errorf("got the error %v", err)
				}
			}
			f.write(f.generate(widgetWith("size")))
		} else if checkErr != nil || writeErr != nil || len(changes) == 0 {
			t.Errorf("Check found %v, %v, and Write %v", changes, checkErr, writeErr)
		}
		if got, err := os.ReadFile(types); err != nil || !bytes.Equal(got, want) {
			t.Errorf("with OmitUnchanged %v, the folder has the other run's types (%v):\n%s", omit, err, got)
		}
	}
}

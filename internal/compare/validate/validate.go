// Package validate judges a user's own objects. Files and CRDs go in; what an API server
// would refuse comes out, or what a change of the CRDs does to them, each at its line.
package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// Report has the result for each object, in order of position.
type Report struct{ results []result }

type result struct {
	// start is the object's first line. It has no message.
	start    Finding
	typeName typeName
	// skipped says why no schema was applied, if none was.
	skipped  skipReason
	findings []Finding
	isNative bool
}

type skipReason string

const (
	noSchema skipReason = "no schema"
	excluded skipReason = "excluded"
)

// Run judges each object as a server judges its creation by kubectl. With
// requireSchemas, an object of a kind that the CRDs lack is a finding.
func Run(files []source.File, api *schema.API, requireSchemas bool, diags *diag.List) Report {
	judges := judgesOf(api, false)
	results := judgeAll(files, diags, func(o object) result {
		r := result{start: o.finding(o.root(nil), ""), typeName: o.typeName}
		if j := judges[o.typeName]; j != nil {
			r.findings, r.isNative = j.findings(o), j.kind.Native
		} else if key, message := api.Misnamed(o.apiVersion, o.kind); message != "" {
			r.findings = []Finding{o.finding(o.root(nil).Key(key), message)}
		} else if api.Defines(o.apiVersion, o.kind) {
			r.skipped = excluded
		} else {
			r.skipped, r.findings = noSchema, withoutSchema(o, api, requireSchemas, diags)
		}
		return r
	})
	slices.SortFunc(results, func(a, b result) int {
		return cmp.Or(a.start.compare(b.start), slices.CompareFunc(a.findings, b.findings, Finding.compare))
	})
	switch {
	case diags.HasErrors():
	case len(results) == 0:
		diags.Errorf(diag.Position{}, "there is nothing to validate: %s", load.DescribeFinds(files, nil))
	case !slices.ContainsFunc(results, func(r result) bool { return r.skipped == "" }):
		diags.Warnf(diag.Position{}, "no object is of a kind that the CRDs define, so none was checked")
	}
	return Report{results}
}

// withoutSchema only warns of a group that looks like a slip, since real ones can be as near as eks.aws and ecs.aws.
func withoutSchema(o object, api *schema.API, requireSchemas bool, diags *diag.List) []Finding {
	suggestion := api.SuggestAPIVersion(o.apiVersion, o.kind)
	message := fmt.Sprintf("the CRDs have no schema for %s of %s%s", o.kind, o.apiVersion, suggestion)
	if requireSchemas {
		return []Finding{o.finding(o.root(nil).Key("kind"), message)}
	} else if suggestion != "" {
		diags.Warnf(o.root(nil).Key("apiVersion").Pos, "%s", printable(message))
	}
	return nil
}

// Failed reports whether there is a finding.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.results, func(r result) bool { return len(r.findings) > 0 })
}

// judge is for the objects of one version of a kind.
type judge struct {
	kind *schema.Kind
	// served are the kind's versions that a server has.
	served           []string
	manifest, stored *checker.Checker
	// updates has the other served versions, unless a webhook converts. Only judges that read back need them.
	updates []update
}

// update reads an object back as it is after an update through another version.
type update struct {
	version string
	checker *checker.Checker
}

// judgesOf compiles nothing yet. With readsBack, a verdict's object has been through the storage version.
func judgesOf(api *schema.API, readsBack bool) map[typeName]*judge {
	judges := map[typeName]*judge{}
	for kind := range api.Kinds() {
		var storage *schema.Kind
		if readsBack {
			storage = api.StoredAs(kind)
		}
		j := &judge{
			kind:     kind,
			manifest: checker.New(kind, checker.Options{Storage: storage}),
			stored:   checker.New(kind, checker.Options{Storage: storage, KeepsStatus: true}),
		}
		for _, version := range api.AllVersionsOf(kind) {
			if version.Served {
				j.served = append(j.served, version.Version)
			}
			if readsBack && version.Served && version.Version != kind.Version && !kind.HasWebhook() {
				j.updates = append(j.updates, update{version.Version, checker.New(kind, checker.Options{Storage: version, KeepsStatus: true})})
			}
		}
		judges[typeName{kind.APIVersion(), kind.Name}] = j
	}
	return judges
}

func (j *judge) check(o object) checker.Verdict {
	if o.file.IsStored {
		return j.stored.Check(o.value())
	}
	return j.manifest.Check(o.value())
}

func (j *judge) notServed() string {
	return fmt.Sprintf("the version %s of %s is not served; the CRD serves %s", j.kind.Version, j.kind.Name, cmp.Or(strings.Join(j.served, ", "), "none"))
}

func (j *judge) findings(o object) []Finding {
	root := o.root(j.kind.Schema)
	if !j.kind.Served {
		return []Finding{o.finding(root.Key("apiVersion"), j.notServed())}
	}
	var findings []Finding
	verdict := j.check(o)
	for _, fault := range verdict.Faults {
		findings = append(findings, o.finding(root.Fault(fault)))
	}
	for _, unknown := range verdict.Unknown {
		findings = append(findings, o.finding(root.Find(unknown.Path), "unknown field"+diag.Suggest(unknown.Key, unknown.Known)))
	}
	slices.SortFunc(findings, Finding.compare)
	return slices.Compact(findings)
}

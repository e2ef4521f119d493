package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// Batch is the manifests of one run. What it cannot convert is work left, and gets a warning.
type Batch struct {
	api   *schema.API
	diags *diag.List
	// manifests are in the order written.
	manifests []*checked
	left      atomic.Int64
}

// Choice says which manifests to convert.
type Choice struct {
	// Picks are the user's patterns. What they leave out is not work left.
	Picks schema.Filter
	// HasAllBuiltIn is for Go, where a built-in kind has a type whether or not the API selects it.
	HasAllBuiltIn bool
}

// Read checks each picked object of some files against its kind.
func Read(files []source.File, api *schema.API, choice Choice, diags *diag.List) *Batch {
	b := &Batch{api: api, diags: diags}
	finds := parallel.FlatMap(files, func(file source.File) []find { return findsIn(file, diags) })
	if len(finds) == 0 && !diags.HasErrors() {
		diags.Errorf(diag.Position{}, "there is nothing to convert: %s", load.DescribeFinds(files, nil))
	}
	kinds := kindsOf(api, choice.HasAllBuiltIn)
	b.manifests = parallel.FlatMap(b.pick(finds, choice.Picks), func(f find) []*checked {
		if f.document == nil {
			b.leave(f.pos, "%s", f.whyNoObject)
			return nil
		}
		kind, isKnown := kinds[f.names.String()]
		if !isKnown {
			b.explainKind(f)
			return nil
		}
		return []*checked{check(f.pos.File, f.document, kind, diags)}
	})
	return b
}

// knownKind is a kind whose manifests can be converted.
type knownKind struct {
	*schema.Kind
	checker *checker.Checker
}

func kindsOf(api *schema.API, hasAllBuiltIn bool) map[string]knownKind {
	all := slices.Collect(api.Kinds())
	if hasAllBuiltIn {
		all = append(all, api.AllBuiltIn()...)
	}
	kinds := map[string]knownKind{}
	for _, kind := range all {
		kinds[kind.String()] = knownKind{kind, checker.New(kind, checker.Options{})}
	}
	return kinds
}

// pick returns the finds that the patterns select, and reports the patterns that match nothing.
func (b *Batch) pick(finds []find, picks schema.Filter) (picked []find) {
	// The CRD's own names come first, since they have the true plural.
	known := map[string]schema.Names{}
	for _, names := range b.api.Known {
		known[names.String()] = names
	}
	for _, f := range finds {
		if _, isKnown := known[f.names.String()]; !isKnown {
			known[f.names.String()] = f.names
		}
		names := known[f.names.String()]
		if picks.Selects(names) {
			picked = append(picked, f)
			continue
		}
		b.diags.Detailf(f.pos, "--include or --exclude leaves this out")
		// A misspelled kind misses the pattern that was meant to include it.
		if key, slip := b.api.Misnamed(names.APIVersion(), names.Name); slip != "" && f.document != nil && !slices.ContainsFunc(picks.Exclude, names.Matches) {
			b.diags.Warnf(f.posOf(key), "--include leaves this out, but %s", slip)
		}
	}
	if !b.diags.HasErrors() {
		picks.Check(slices.Collect(maps.Values(known)), b.diags)
	}
	switch skipped := diag.Counted(len(finds)-len(picked), "manifest"); {
	case len(picked) == len(finds) || b.diags.HasErrors():
	case len(picked) == 0:
		b.diags.Errorf(diag.Position{}, "there is nothing to convert: --include and --exclude leave out every manifest")
	default:
		b.diags.Notef(diag.Position{}, "--include and --exclude leave out %s; --verbose says which", skipped)
	}
	return picked
}

// explainKind lists an object whose kind cannot be converted.
func (b *Batch) explainKind(f find) {
	apiVersion, name := f.names.APIVersion(), f.names.Name
	switch key, slip := b.api.Misnamed(apiVersion, name); {
	case slip != "":
		b.leave(f.posOf(key), "%s", slip)
	case b.api.Defines(apiVersion, name):
		b.leave(f.posOf("kind"), "%s of %s is not generated, since include or exclude in the config leaves it out", name, apiVersion)
	default:
		b.leave(f.posOf("kind"), "the CRDs have no kind %q of %q%s", name, apiVersion, b.adviceFor(f.names))
	}
}

// adviceFor only suggests another group, since real ones can be as near as eks.aws and ecs.aws.
func (b *Batch) adviceFor(unknown schema.Names) string {
	suggestion := b.api.SuggestAPIVersion(unknown.APIVersion(), unknown.Name)
	if suggestion == "" && (!strings.Contains(unknown.Group, ".") || strings.HasSuffix(unknown.Group, ".k8s.io")) {
		return "; if it is built in, add Kubernetes' OpenAPI documents, as with --crds cluster://openapi"
	}
	return suggestion
}

// leave records work left. It may be called from any goroutine.
func (b *Batch) leave(at diag.Position, format string, args ...any) {
	b.left.Add(1)
	b.diags.Warnf(at, "not converted: %s", fmt.Sprintf(format, args...))
}

// ReportLeft says how much work is left, and returns whether there is any. Call it after Go or HCL.
func (b *Batch) ReportLeft() bool {
	left := b.left.Load()
	if left > 0 {
		b.diags.Notef(diag.Position{}, "%s not converted; to leave one out, use --exclude KIND or --exclude-path GLOB", diag.Counted(left, "manifest"))
	}
	return left > 0
}

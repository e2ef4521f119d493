// Package checker gives an API server's verdict on whole objects, with no cluster. A kind
// and an object go in; the object as it would be stored comes out, with its faults.
// The faults always come from the server's own code. A shortcut spares it most valid objects.
package checker

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/templates/validation/serverrules"
)

// Options say more than a kind does of how its objects are written.
type Options struct {
	// Storage is what API.StoredAs returns. With it, a verdict has the object as it is read back.
	Storage *schema.Kind
	// KeepsStatus judges the status too, where a creation would drop it.
	KeepsStatus bool
}

// Checker judges objects of one version of a kind. It prepares the schema on
// first use, and is safe for use by many goroutines.
type Checker struct {
	kind           *schema.Kind
	options        Options
	props          func() apiextensionsv1.JSONSchemaProps
	whole, storage func() *serverrules.Kind
	// header has no schema.
	header   *serverrules.Kind
	shortcut *shortcut
}

// Verdict is the server's answer to a creation.
type Verdict serverrules.Outcome

// New does no work yet.
func New(kind *schema.Kind, options Options) *Checker {
	c := &Checker{kind: kind, options: options, props: sync.OnceValue(kind.Schema.ValidationProps)}
	c.whole = sync.OnceValue(func() *serverrules.Kind { return c.rules(c.props()) })
	c.storage = sync.OnceValue(func() *serverrules.Kind { return c.rules(options.Storage.Schema.ValidationProps()) })
	c.header = c.withoutSchema()
	c.shortcut = &shortcut{node: kind.Schema, dropsStatus: c.header.StatusSubresource}
	return c
}

func (c *Checker) rules(props apiextensionsv1.JSONSchemaProps) *serverrules.Kind {
	rules := c.withoutSchema()
	rules.SetSchema(&props)
	return rules
}

func (c *Checker) withoutSchema() *serverrules.Kind {
	rules := &serverrules.Kind{
		APIVersion: c.kind.APIVersion(), Name: c.kind.Name, Namespaced: c.kind.Namespaced, Native: c.kind.Native,
		StatusSubresource: c.kind.HasStatusSubresource && !c.options.KeepsStatus,
	}
	if scale := c.kind.Scale; scale != nil {
		rules.SpecReplicas, rules.StatusReplicas, rules.LabelSelector = scale.SpecReplicasPath, scale.StatusReplicasPath, scale.LabelSelectorPath
	}
	return rules
}

// Check judges an object, which it leaves as it is. The first one with a fault compiles all of the kind's CEL rules.
func (c *Checker) Check(object map[string]any) Verdict {
	stored, isFaultless := c.acceptQuickly(object)
	if !isFaultless {
		return c.CheckInFull(object)
	}
	if c.options.Storage != nil {
		c.whole().StoreAs(c.storage(), stored)
	}
	return Verdict{Object: stored}
}

// CheckInFull is Check with the server's code alone.
func (c *Checker) CheckInFull(object map[string]any) Verdict { return c.check(c.whole(), object) }

// acceptQuickly returns the object as it would be stored, if the shortcut can show that it has no fault.
func (c *Checker) acceptQuickly(object map[string]any) (map[string]any, bool) {
	received, ok := c.header.AcceptMetadata(object)
	if !ok {
		return nil, false
	}
	value, ok := c.shortcut.accept(received, new(float64(celconfig.RuntimeCELCostBudget)))
	stored, _ := value.(map[string]any)
	return stored, ok && c.header.AcceptsScale(stored)
}

// CheckOne is Check for a kind that gets only a few objects. It compiles
// just the rules that the object meets, but does so on each call.
func (c *Checker) CheckOne(object map[string]any) Verdict {
	return c.check(c.rules(apiserver.Trim(c.props(), object)), object)
}

// ErrorsOfOne returns the errors that CheckOne finds. For most valid objects it compiles
// only rules that no kind has had before.
func (c *Checker) ErrorsOfOne(object map[string]any) field.ErrorList {
	if _, isFaultless := c.acceptQuickly(object); isFaultless {
		return nil
	}
	return c.CheckOne(object).Errors()
}

func (c *Checker) check(rules *serverrules.Kind, object map[string]any) Verdict {
	verdict := Verdict(rules.Create(object))
	if c.kind.IsSecret() {
		hideValues(verdict.Faults)
	}
	if c.options.Storage != nil {
		rules.StoreAs(c.storage(), verdict.Object)
	}
	return verdict
}

// hideValues takes the refused values out of a Secret's faults. An annotation may hold a copy of the data.
func hideValues(faults field.ErrorList) {
	for _, fault := range faults {
		if !strings.HasPrefix(fault.Field, "metadata.") || strings.HasPrefix(fault.Field, "metadata.annotations[") {
			fault.BadValue = field.OmitValueType{}
		}
	}
}

// Errors returns why kubectl could not create the object, unknown fields included, in a fixed order.
func (v Verdict) Errors() field.ErrorList {
	errs := slices.Clone(v.Faults)
	for _, unknown := range v.Unknown {
		errs = append(errs, field.Forbidden(field.NewPath(unknown.Path), "unknown field"))
	}
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Detail, b.Detail))
	})
	return errs
}

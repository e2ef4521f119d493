package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/place"
)

// The values of Effect.Change.
const (
	Refused   = "refused"
	Pruned    = "pruned"
	Defaulted = "defaulted"
)

// Effect is something that new CRDs do to an object, and that the old ones did not.
type Effect struct {
	Finding
	// SchemaPath is such as spec.ports[].name. Like Path, it is empty if the kind or its version is gone.
	SchemaPath string `json:"schemaPath"`
	Change     string `json:"change"`
}

// Affected returns the effects of a change of CRDs, in order of position, and how many
// objects are of an old or a new kind. It is an error if none is.
func Affected(objects []source.File, older, newer *schema.API, diags *diag.List) (effects []Effect, judged int) {
	type outcome struct {
		typeName
		isJudged, wasInvalid bool
		effects              []Effect
	}
	oldJudges, newJudges := judgesOf(older, true), judgesOf(newer, true)
	outcomes := judgeAll(objects, diags, func(o object) outcome {
		c := comparison{object: o}
		before, after := oldJudges[o.typeName], newJudges[o.typeName]
		wasServed := before != nil && before.kind.Served
		switch {
		case after != nil && after.kind.Served && wasServed:
			c.compare(before, after)
		case after != nil && after.kind.Served:
			c.judgeAsNew(after)
		case after != nil && wasServed:
			c.refuseWhole("apiVersion", after.notServed())
		case wasServed && !newer.Defines(o.apiVersion, o.kind):
			c.refuseAsGone(newer)
		}
		return outcome{o.typeName, before != nil || after != nil, c.wasInvalid, c.effects}
	})
	others, invalid := map[string]bool{}, 0
	for _, o := range outcomes {
		effects = append(effects, o.effects...)
		if o.wasInvalid {
			invalid++
		}
		if o.isJudged {
			judged++
		} else {
			others[printable(o.apiVersion+"/"+o.kind)] = true
		}
	}
	if invalid > 0 {
		diags.Warnf(diag.Position{}, "the old CRDs already refuse %d of your objects; only new faults are listed, and gen validate lists all", invalid)
	}
	switch skipped := strings.Join(slices.Sorted(maps.Keys(others)), ", "); {
	case diags.HasErrors():
	case len(outcomes) == 0:
		diags.Errorf(diag.Position{}, "--objects holds no object of the CRDs' kinds")
	case judged == 0:
		diags.Errorf(diag.Position{}, "--objects holds no object of the CRDs' kinds, only %s", skipped)
	case skipped != "":
		diags.Notef(diag.Position{}, "skipping the objects of other kinds than the CRDs': %s", skipped)
	}
	slices.SortFunc(effects, func(a, b Effect) int { return cmp.Or(a.compare(b.Finding), cmp.Compare(a.Change, b.Change)) })
	return slices.Compact(effects), judged
}

// comparison gathers the effects on one object.
type comparison struct {
	object
	effects    []Effect
	wasInvalid bool
}

func (c *comparison) add(change string, at place.Place, message string) {
	c.effects = append(c.effects, Effect{c.finding(at, message), at.SchemaPath, change})
}

func (c *comparison) refuseWhole(key, message string) {
	c.add(Refused, place.Place{Pos: c.root(nil).Key(key).Pos}, message)
}

func (c *comparison) refuseAsGone(newer *schema.API) {
	if key, message := newer.Misnamed(c.apiVersion, c.kind); key == "apiVersion" {
		c.refuseWhole(key, message)
	} else {
		c.refuseWhole("kind", fmt.Sprintf("the CRDs no longer have %s of %s", c.kind, cmp.Or(c.Group, c.Version)))
	}
}

// judgeAsNew is for a version that the old CRDs did not serve, so that all its faults are new.
func (c *comparison) judgeAsNew(after *judge) {
	root, verdict := c.root(after.kind.Schema), after.check(c.object)
	c.addNewFaults(root, checker.Verdict{}, verdict)
	for _, unknown := range verdict.Unknown {
		c.add(Pruned, root.Find(unknown.Path), "unknown field"+diag.Suggest(unknown.Key, unknown.Known))
	}
}

func (c *comparison) compare(before, after *judge) {
	old, now := before.check(c.object), after.check(c.object)
	c.addNewFaults(c.root(after.kind.Schema), old, now)
	c.wasInvalid = len(old.Faults)+len(old.Unknown) > 0
	if before.kind.Namespaced != after.kind.Namespaced || before.kind.Plural != after.kind.Plural {
		c.refuseWhole("kind", "the CRD gets another scope or plural, so this object must be created anew")
		return
	}
	erasedBefore := c.erasedByUpdates(before, before, old.Object)
	for _, effect := range c.erasedByUpdates(before, after, now.Object) {
		if !slices.Contains(erasedBefore, effect) {
			c.effects = append(c.effects, effect)
		}
	}
	// A status that is only a default is no part of what a manifest creates.
	if !c.file.IsStored && after.kind.HasStatusSubresource && (before.kind.HasStatusSubresource || yamltree.Get(c.document, "status") == nil) {
		delete(old.Object, "status")
		delete(now.Object, "status")
	}
	c.compareValues(c.root(before.kind.Schema), old.Object, now.Object)
}

// erasedByUpdates returns what a stored object loses when a client updates it through another version of a CRD.
func (c *comparison) erasedByUpdates(before, of *judge, stored map[string]any) (effects []Effect) {
	for _, through := range of.updates {
		erased := comparison{object: c.object}
		erased.compareValues(c.root(before.kind.Schema), stored, through.checker.Check(stored).Object)
		for _, effect := range erased.effects {
			if effect.Change == Pruned {
				effect.Message = "is erased by an update through the version " + through.version
				effects = append(effects, effect)
			}
		}
	}
	return effects
}

func (c *comparison) addNewFaults(root place.Place, old, now checker.Verdict) {
	known := map[string]bool{}
	for _, fault := range old.Faults {
		known[faultKey(root, fault)] = true
	}
	for _, fault := range now.Faults {
		if !known[faultKey(root, fault)] {
			at, message := root.Fault(fault)
			c.add(Refused, at, message)
		}
	}
}

// faultKey leaves out a keyword's own value: what broke the old enum, and breaks the new one too, has no new fault.
func faultKey(root place.Place, fault *field.Error) string {
	at, _ := root.Fault(fault)
	detail := fault.Detail
	if _, keyword, isKeyword := strings.Cut(detail, " in body "); isKeyword {
		detail = keyword[:strings.IndexAny(keyword+"'", "'-0123456789")]
	} else if slices.Contains([]field.ErrorType{field.ErrorTypeNotSupported, field.ErrorTypeTooLong, field.ErrorTypeTooMany}, fault.Type) {
		detail = ""
	}
	return at.Path + " " + string(fault.Type) + " " + detail
}

// compareValues walks the object as each CRD stores it. at has the old schema.
func (c *comparison) compareValues(at place.Place, old, now any) {
	if reflect.DeepEqual(old, now) {
		return
	}
	oldObject, wasObject := old.(map[string]any)
	newObject, isObject := now.(map[string]any)
	oldList, wasList := old.([]any)
	newList, isList := now.([]any)
	switch {
	case wasObject && isObject:
		c.compareObjects(at, oldObject, newObject)
	case wasList && isList && len(oldList) == len(newList):
		for i := range oldList {
			c.compareValues(at.Item(i), oldList[i], newList[i])
		}
	case now == nil || !yamltree.IsNull(at.Written):
		// The value is now kept as it is written.
	case old == nil:
		c.add(Defaulted, at, "now defaults to "+compact(now)+", and stayed null")
	default:
		c.add(Defaulted, at, "now defaults to "+compact(now)+", and no longer to "+compact(old))
	}
}

func (c *comparison) compareObjects(at place.Place, old, now map[string]any) {
	for key, oldValue := range old {
		inner := at.Key(key)
		switch newValue, isKept := now[key]; {
		case isKept:
			c.compareValues(inner, oldValue, newValue)
		case yamltree.IsNull(inner.Written) && oldValue != nil:
			c.add(Defaulted, inner, "no longer defaults to "+compact(oldValue))
		default:
			c.add(Pruned, inner, "is no longer stored")
		}
	}
	for key, newValue := range now {
		if _, wasKept := old[key]; wasKept || newValue == nil {
			continue
		}
		if inner := at.Key(key); inner.Schema != nil && yamltree.IsNull(inner.Written) {
			c.add(Defaulted, inner, "now defaults to "+compact(newValue)+", and had no default")
		}
	}
}

func compact(value any) string {
	// A default comes from JSON, and so has a JSON form.
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

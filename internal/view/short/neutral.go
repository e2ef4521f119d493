package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// neutralName names a type that is in fields of several names, where any one of
// those would mislead: an ipDenyPolicy should be no IPAllowPolicy. It returns ""
// if there is only one key, or nothing better than a key.
func (c *policy) neutralName(k *claim, keys []string) string {
	if len(keys) < 2 {
		return ""
	}
	p := k.places[0]
	common := commonWords(keys)
	switch {
	case len(common) > 1:
		return strings.Join(common, "")
	case p.Form == goapi.Struct && referenceName(p) != "":
		return referenceName(p)
	case len(common) == 1:
		k.needsParent = true
		return common[0]
	case p.Form == goapi.Struct && len(p.Slots) == 0:
		return ""
	}
	hasOneParent := !slices.ContainsFunc(k.places, func(other *resolve.Place) bool { return other.Parent().Entry != p.Parent().Entry })
	if parent := p.Parent(); hasOneParent && parent.Holder != nil && singular(c.keyName(parent)) != c.keyName(parent) {
		// The fields of probes are each a Probe.
		return singular(c.keyName(parent))
	}
	if hasOneParent && len(keys) > 2 && len(p.Slots) != 1 && len(p.Slots) != 2 {
		// The hour, day and month of a schedule are each a ScheduleValue.
		return "Value"
	}
	switch len(p.Slots) {
	case 1:
		return join(c.fieldSpelling(p.Slots[0].Node), "Config")
	case 2:
		// ingressRules and egressRules are Rules, and host and port are a HostPort.
		fields := []string{c.fieldSpelling(p.Slots[0].Node), c.fieldSpelling(p.Slots[1].Node)}
		if ending := usualEnding(fields, func(string) bool { return true }); ending != "" {
			return ending
		}
		if len(commonWords(fields)) > 0 {
			return ""
		}
		return fields[0] + fields[1]
	default:
		return ""
	}
}

// commonWords returns the words that all names have, in the order of the first.
func commonWords(names []string) []string {
	return slices.DeleteFunc(naming.Words(names[0]), func(word string) bool {
		return !isASCIIName(word) || connectives[word] || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(naming.Words(name), word) })
	})
}

// referenceName returns Kubernetes' usual name for a struct that points to an object, or "".
func referenceName(p *resolve.Place) string {
	has := func(key string) bool { return p.Node.Property(key) != nil }
	isOther := func(slot *resolve.Slot) bool {
		return !slices.Contains([]string{"name", "namespace", "key", "optional", "kind", "group", "apiGroup", "apiVersion"}, slot.Node.Key)
	}
	switch {
	case !has("name") || slices.ContainsFunc(p.Slots, isOther):
		return ""
	case has("key") && strings.Contains(strings.ToLower(p.Holder.Node.Key+typeDescriptions(p)+p.Node.Description), "secret"):
		return "SecretKeySelector"
	case has("key"):
		return "KeySelector"
	case len(p.Slots) == 1:
		return "LocalObjectReference"
	default:
		return "ObjectReference"
	}
}

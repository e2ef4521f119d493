package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// neutralName names a type that is in fields of several names, where any one of
// those would mislead: an ipDenyPolicy should be no IPAllowPolicy. It returns ""
// if there is only one key, or nothing better than a key.
func (c *chooser) neutralName(k *claim, keys []string) string {
	if len(keys) < 2 {
		return ""
	}
	s := k.sites[0]
	common := commonWords(keys)
	switch {
	case len(common) > 1:
		return strings.Join(common, "")
	case s.Form == goapi.Struct && referenceName(s) != "":
		return referenceName(s)
	case len(common) == 1:
		k.needsParent = true
		return common[0]
	case s.Form == goapi.Enum || len(s.slots) == 0:
		return ""
	}
	hasOneParent := !slices.ContainsFunc(k.sites, func(other *site) bool { return other.parent().entry != s.parent().entry })
	if parent := s.parent(); hasOneParent && parent.holder != nil && singular(c.keyName(parent)) != c.keyName(parent) {
		// The fields of probes are each a Probe.
		return singular(c.keyName(parent))
	}
	if len(s.slots) > 2 {
		return ""
	}
	name := ""
	for _, held := range s.slots {
		name += c.fieldSpelling(held.Node)
	}
	if len(s.slots) == 1 {
		name = join(name, "Config")
	}
	return name
}

// commonWords returns the words that all names have, in the order of the first.
func commonWords(names []string) []string {
	return slices.DeleteFunc(naming.Words(names[0]), func(word string) bool {
		return !isASCIIName(word) || connectives[word] || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(naming.Words(name), word) })
	})
}

// referenceName returns Kubernetes' usual name for a struct that points to an object, or "".
func referenceName(s *site) string {
	has := func(key string) bool { return s.Node.Property(key) != nil }
	isOther := func(held *slot) bool {
		return !slices.Contains([]string{"name", "namespace", "key", "optional", "kind", "group", "apiGroup", "apiVersion"}, held.Key)
	}
	switch {
	case !has("name") || slices.ContainsFunc(s.slots, isOther):
		return ""
	case has("key") && strings.Contains(strings.ToLower(s.holder.Key+wording(s)+s.Node.Description), "secret"):
		return "SecretKeySelector"
	case has("key"):
		return "KeySelector"
	case len(s.slots) == 1:
		return "LocalObjectReference"
	default:
		return "ObjectReference"
	}
}

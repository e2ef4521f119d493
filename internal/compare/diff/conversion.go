package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/conversion"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// addConversion adds a kind's conversion methods and hooks. spoke is nil if the kind is the hub.
func (s *surface) addConversion(kind *goapi.Kind, spoke *conversion.Spoke) {
	if spoke == nil {
		s.add(kind.Root.Name, "Hub", "func()")
		return
	}
	s.add(kind.Root.Name, "ConvertTo", "func(conversion.Hub) error")
	s.add(kind.Root.Name, "ConvertFrom", "func(conversion.Hub) error")
	s.add("", spoke.HooksName(), "")
	s.spokes[spoke.HooksName()] = spoke
}

func (d *packageDiff) hooks() {
	for _, name := range slices.Sorted(maps.Keys(d.old.spokes)) {
		old, now := d.old.spokes[name], d.now.spokes[name]
		if now == nil {
			continue
		}
		compare := func(member string, was, is *conversion.Hook) {
			wasHub, isHub := inHub(old, was.HubType), inHub(now, is.HubType)
			if !d.corresponds(was.SpokeType, is.SpokeType) || wasHub != isHub {
				d.report(name+"."+member, retyped(was.SpokeType.String()+" <-> "+wasHub, is.SpokeType.String()+" <-> "+isHub), "")
			}
		}
		compare("ToHub", objectHook(old), objectHook(now))
		compare("FromHub", objectHook(old), objectHook(now))
		for _, was := range old.Hooks {
			if i := slices.IndexFunc(now.Hooks, func(is *conversion.Hook) bool { return is.Name == was.Name }); i >= 0 {
				compare(was.Name, was, now.Hooks[i])
			} else {
				d.report(name+"."+was.Name, removed, "")
			}
		}
	}
}

func objectHook(spoke *conversion.Spoke) *conversion.Hook {
	return &conversion.Hook{SpokeType: goapi.TypeOf(spoke.Kind.Root), HubType: goapi.TypeOf(spoke.HubKind.Root)}
}

// inHub returns a type of the hub's package as the spoke's would write it.
func inHub(spoke *conversion.Spoke, t *goapi.Type) string {
	if decl := t.Innermost().Decl; decl != nil {
		return strings.TrimSuffix(t.String(), decl.Name) + spoke.HubPackage.Name + "." + decl.Name
	}
	return t.String()
}

package diff

import (
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/schema"
)

// compareClients finds the breaks in the calls that lead to a kind's client, such as
// Clientset.CloudV1().Queues(). Changes to types and fields are already listed for the API package.
func compareClients(older, newer Side) []GoChange {
	var changes []GoChange
	report := func(identifier string, change Change) {
		changes = append(changes, GoChange{Package: clients.Folder, Identifier: identifier, Change: change})
	}
	compare := func(owner, key string) (kept bool) {
		was, is := older.ClientMethods[key], newer.ClientMethods[key]
		if is == "" {
			report(owner+was, removed)
		} else if is != was {
			report(owner+was, renamed(is))
		}
		return is != ""
	}
	news := indexKinds(newer.API)
	for _, group := range older.API.Groups {
		for _, version := range group.Versions {
			key := group.Name + "/" + version.Name
			if older.ClientMethods[key] == "" || !compare("Clientset.", key) {
				continue
			}
			owner := "Clientset." + older.ClientMethods[key] + "()."
			for _, old := range version.Kinds {
				if !compare(owner, old.String()) {
					continue
				}
				now, getter := news[resourceOf(old)], owner+older.ClientMethods[old.String()]
				if old.Namespaced != now.Namespaced {
					report(getter, retyped(getterType(old), getterType(now)))
				}
				if old.HasStatusSubresource && !now.HasStatusSubresource {
					report(getter+"().UpdateStatus", removed)
				}
			}
		}
	}
	return changes
}

func getterType(kind *schema.Kind) string {
	if kind.Namespaced {
		return "func(namespace string)"
	}
	return "func()"
}

// compareApplyFunctions finds what breaks in a kind's apply configuration though its Go type stays as it was.
func compareApplyFunctions(older, newer Side) []GoChange {
	var changes []GoChange
	news := indexKinds(newer.API)
	for old := range older.API.Kinds() {
		was, now := older.ApplyFunctions[old.String()], news[resourceOf(old)]
		if was.Folder == "" || now == nil {
			continue
		}
		if old.Namespaced != now.Namespaced {
			changes = append(changes, GoChange{Package: was.Folder, Identifier: was.Constructor, Change: retyped(constructorType(old), constructorType(now))})
		}
		if old.HasStatusSubresource && !now.HasStatusSubresource {
			changes = append(changes, GoChange{Package: was.Folder, Identifier: was.ExtractStatus, Change: removed})
		}
	}
	return changes
}

func constructorType(kind *schema.Kind) string {
	if kind.Namespaced {
		return "func(name, namespace string)"
	}
	return "func(name string)"
}

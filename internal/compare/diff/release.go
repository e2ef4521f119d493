package diff

import (
	"strings"

	"github.com/crdloom/crdloom/internal/emit/docs"
)

// Changes returns the report as reference pages show it for a release.
func (r *Report) Changes() ([]docs.Change, []docs.GoChange) { return objectChanges(r), goChanges(r) }

func wordingOf(change Change) docs.Wording {
	return docs.Wording{Message: change.Message, Old: change.Old, New: change.New}
}

func objectChanges(report *Report) []docs.Change {
	var changes []docs.Change
	add := func(effect docs.Effect, c ObjectChange) {
		wording := wordingOf(c.Change)
		wording.Notes = c.notes()
		changes = append(changes, docs.Change{Resource: docs.Resource(c.Resource), Path: c.Path, Effect: effect, Wording: wording})
	}
	// A field that is new and required is one change, and a breaking one.
	type place struct {
		Resource
		path string
	}
	isListed := map[place]bool{}
	for _, c := range report.Objects {
		effect := docs.Breaking
		// A page names every kind and version that is gone.
		if strings.HasSuffix(c.Code, "-removed") && (c.Certainty == certain || c.Path == "") {
			effect = docs.Removal
		} else if c.Certainty == possible {
			effect = docs.PossiblyBreaking
		}
		add(effect, c)
		isListed[place{c.Resource, c.Path}] = true
	}
	for _, c := range report.Compatible {
		add(docs.Compatible, c)
	}
	for _, addition := range report.Added {
		if addition.New != "" {
			add(docs.Addition, ObjectChange{Resource: addition.Resource, Change: Change{Message: "new " + addition.New}})
		}
		for _, path := range addition.Fields {
			if !isListed[place{addition.Resource, path}] {
				add(docs.Addition, ObjectChange{Resource: addition.Resource, Path: path, Change: Change{Message: "new field"}})
			}
		}
		for _, c := range addition.Allowed {
			add(docs.Addition, c)
		}
	}
	return changes
}

func goChanges(report *Report) []docs.GoChange {
	var changes []docs.GoChange
	for _, c := range report.Go {
		changes = append(changes, docs.GoChange{Package: c.Package, Identifier: c.Identifier, Wording: wordingOf(c.Change)})
	}
	return changes
}

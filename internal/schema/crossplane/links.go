package crossplane

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
)

var namedValues = map[string]string{
	config.ExternalName: "metadata.annotations[crossplane.io/external-name]",
	config.ResourceID:   "status.atProvider.id",
}

// links returns a kind's references with their targets. An entry of the config that
// names a field counts first, then the facts file, then the config's defaults.
func (p *Provider) links(kind *schema.Kind, recorded map[*schema.Node]config.FieldFacts) []Link {
	references := References(kind)
	if len(references) == 0 {
		return nil
	}
	var defaults, specific []config.CrossplaneReference
	for _, entry := range p.config.References {
		switch {
		case entry.Kind != "" && !kind.Matches(entry.Kind):
		case entry.Field == "":
			defaults = append(defaults, entry)
		default:
			specific = append(specific, entry)
		}
	}
	links := make([]Link, len(references))
	for i, reference := range references {
		link, version, path := Link{Reference: reference}, "", FieldPath(reference.Field)
		link.Target = p.knownTarget(reference)
		for _, entry := range slices.Concat(defaults, asEntries(recorded, reference.Field), specific) {
			if entry.Field != "" && plainPath(entry.Field) != path {
				continue
			}
			if entry.Value+entry.Extractor != "" {
				link.Value, link.Extractor = cmp.Or(namedValues[entry.Value], entry.Value), entry.Extractor
			}
			version = cmp.Or(entry.TargetVersion, version)
			link.Target.Kind = cmp.Or(entry.TargetKind, link.Target.Kind)
			link.Target.Group = cmp.Or(entry.TargetGroup, link.Target.Group, kind.Group)
		}
		link.SharedExtractor = link.Extractor
		if facts := recorded[reference.Field]; facts.Extractor == link.Extractor {
			link.SharedExtractor = cmp.Or(facts.SharedExtractor, link.Extractor)
		}
		link.Versions = []string{version}
		if version == "" {
			link.Versions = link.Target.Versions(p.known, kind.Version)
		}
		links[i] = link
	}
	return links
}

// asEntries returns what the facts file says of a field's reference, as the config would say it.
func asEntries(recorded map[*schema.Node]config.FieldFacts, field *schema.Node) []config.CrossplaneReference {
	facts, found := recorded[field]
	if !found {
		return nil
	}
	entry := config.CrossplaneReference{Value: facts.Value, Extractor: facts.Extractor}
	if parts := strings.Split(facts.Target, "/"); len(parts) == 3 {
		entry.TargetGroup, entry.TargetVersion, entry.TargetKind = parts[0], parts[1], parts[2]
	}
	return []config.CrossplaneReference{entry}
}

// knownTarget prefers the likeliest of a reference's groups in which the inputs have the target.
func (p *Provider) knownTarget(reference Reference) Target {
	for _, group := range reference.groups {
		if target := (Target{group, reference.Target.Kind}); p.kinds[target] {
			return target
		}
	}
	return reference.Target
}

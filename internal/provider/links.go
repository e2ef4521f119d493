package provider

import (
	"cmp"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/schema"
)

var namedValues = map[string]string{
	config.ExternalName: "metadata.annotations[crossplane.io/external-name]",
	config.ResourceID:   "status.atProvider.id",
}

func (p *Provider) links(kind *schema.Kind) []managed.Link {
	references := managed.References(kind)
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
	links := make([]managed.Link, len(references))
	for i, reference := range references {
		link, version, path := managed.Link{Reference: reference}, "", managed.FieldPath(reference.Field)
		for _, entries := range [][]config.CrossplaneReference{defaults, specific} {
			for _, entry := range entries {
				if entry.Field == "" || plainPath(entry.Field) == path {
					link.Value, version = cmp.Or(namedValues[entry.Value], entry.Value, link.Value), cmp.Or(entry.TargetVersion, version)
					link.Target.Kind = cmp.Or(entry.TargetKind, link.Target.Kind)
					link.Target.Group = cmp.Or(entry.TargetGroup, link.Target.Group, kind.Group)
				}
			}
		}
		if link.Versions = []string{version}; version == "" {
			link.Versions = link.Target.Versions(p.known, kind.Version)
		}
		links[i] = link
	}
	return links
}

package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/crdloom/crdloom/internal/diag"
)

// asTag spells a version as Helm stores it, since a tag cannot hold a plus.
func asTag(version string) string { return strings.ReplaceAll(version, "+", "_") }

// findVersion gets the manifest for an input that has no tag or digest.
func (i image) findVersion(ctx context.Context, puller *remote.Puller) (*remote.Descriptor, error) {
	repository := i.reference.Context()
	// An exact version needs no permission to list tags.
	if _, err := semver.NewVersion(i.version); err == nil {
		if found, err := puller.Get(ctx, repository.Tag(asTag(i.version))); registryStatus(err) != http.StatusNotFound {
			return found, err
		}
	}
	tags, err := listTags(ctx, puller, repository)
	refusals := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed}
	if i.version == "" && slices.Contains(refusals, registryStatus(err)) {
		found, err := puller.Get(ctx, repository.Tag(name.DefaultTag))
		if err == nil {
			i.diags.Warnf(diag.Position{File: i.name}, "the registry does not list its tags, so this is the tag latest, which may not be the newest version; name a tag")
		}
		return found, err
	} else if err != nil {
		return nil, err
	}
	tag, err := chooseTag(tags, i.version)
	if err != nil {
		return nil, err
	}
	return puller.Get(ctx, repository.Tag(tag))
}

func listTags(ctx context.Context, puller *remote.Puller, repository name.Repository) ([]string, error) {
	lister, err := puller.Lister(ctx, repository)
	if err != nil {
		return nil, err
	}
	tags := map[string]bool{}
	var pages pager
	for lister.HasNext() {
		page, err := lister.Next(ctx)
		if err != nil {
			return nil, err
		}
		for _, tag := range page.Tags {
			tags[tag] = true
		}
		if err := pages.turn(page.Next, len(tags)); err != nil {
			return nil, fmt.Errorf("listing tags: %w", err)
		}
	}
	return slices.Sorted(maps.Keys(tags)), nil
}

// chooseTag counts tags such as v1.2.0 too, which helm pull skips and Crossplane packages have.
func chooseTag(tags []string, wanted string) (string, error) {
	var all []string
	for _, tag := range tags {
		version := strings.ReplaceAll(tag, "_", "+")
		if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err == nil {
			all = append(all, version)
		}
	}
	if chosen, err := chooseVersion(all, wanted); err != nil {
		return "", err
	} else if chosen >= 0 {
		return asTag(all[chosen]), nil
	}
	if wanted == "" && slices.Contains(tags, name.DefaultTag) {
		return name.DefaultTag, nil
	}
	if newest, _ := chooseVersion(all, ">=0.0.0-0"); newest >= 0 {
		return "", fmt.Errorf("the repository has no release that matches %q; its newest version is ?version=%s", cmp.Or(wanted, "*"), all[newest])
	}
	return "", errors.New("no tag of the repository is a version; write oci://REGISTRY/REPOSITORY:TAG")
}

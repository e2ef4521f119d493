package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// listedChart is a chart in a repository's index.yaml. Its snapshot is the
// chart's archive, and its revision is the chart's version.
type listedChart struct {
	index                         *url.URL
	chart, version, name, subpath string
}

// chartVersion is an entry of index.yaml.
type chartVersion struct {
	Version, Digest string
	URLs            []string
}

func newListedChart(input string, diags *diag.List) (origin, error) {
	address, subpath, query := cutSubpath(input[len("helm+"):])
	index, err := parseURL(strings.TrimSuffix(address, "/"), input, diags)
	if err != nil {
		return nil, err
	}
	if index.Path == "" {
		return nil, errors.New("this names no chart; write helm+https://REPOSITORY/CHART?version=VERSION")
	}
	c := listedChart{index: index.JoinPath("..", "index.yaml"), chart: path.Base(index.Path), name: Redact("helm+" + address), subpath: subpath}
	// Other parameters, such as a token, are for the server.
	c.version, c.index.RawQuery, err = cutVersion(query)
	// Files are told apart by their names, and another input may be another version of this chart.
	if c.version != "" {
		c.name += "@" + c.version
	}
	return c, err
}

func (c listedChart) fetch(ctx context.Context, revision string) (snapshot, error) {
	listed, err := fetchURL(ctx, c.index.String())
	if err != nil {
		return snapshot{}, fmt.Errorf("%s: %w", c.index, err)
	}
	var index struct{ Entries map[string][]chartVersion }
	if yaml.Unmarshal(listed.content, &index) != nil || index.Entries == nil {
		return snapshot{}, fmt.Errorf("%s is not the index of a chart repository", c.index)
	}
	versions := index.Entries[c.chart]
	if len(versions) == 0 {
		return snapshot{}, fmt.Errorf("the repository has no chart %q%s", c.chart, diag.Suggest(c.chart, slices.Sorted(maps.Keys(index.Entries))))
	}
	if revision != "" {
		c.version = revision
	}
	var numbers []string
	for _, version := range versions {
		numbers = append(numbers, version.Version)
	}
	chosen, err := chooseVersion(numbers, c.version)
	if err != nil {
		return snapshot{}, err
	} else if chosen < 0 {
		return snapshot{}, fmt.Errorf("the chart has no release that matches %q; the first that its index lists is ?version=%s", cmp.Or(c.version, "*"), numbers[0])
	}
	got, err := c.fetchArchive(ctx, versions[chosen])
	got.revision = numbers[chosen]
	return got, err
}

func (c listedChart) fetchArchive(ctx context.Context, chosen chartVersion) (snapshot, error) {
	if len(chosen.URLs) == 0 {
		return snapshot{}, fmt.Errorf("the index gives no URL for version %s", chosen.Version)
	}
	address, err := c.index.Parse(chosen.URLs[0])
	if err != nil {
		return snapshot{}, fmt.Errorf("the index gives an invalid URL for version %s", chosen.Version)
	}
	if address.Scheme == "oci" {
		stored, err := newImage(chosen.URLs[0], new(diag.List))
		if err != nil {
			return snapshot{}, err
		}
		// This counts only if the URL has no tag.
		stored.version = chosen.Version
		return stored.fetch(ctx, "")
	}
	if address.User == nil && isSameServer(c.index, address) {
		address.User = c.index.User
	}
	if address.RawQuery == "" && isSameServer(c.index, address) {
		address.RawQuery = c.index.RawQuery
	}
	body, err := fetchURL(ctx, address.String())
	if err != nil {
		return snapshot{}, fmt.Errorf("%s: %w", address, err)
	}
	decoded, sent := snapshot{content: body.content}, snapshot{content: body.sent}
	switch listed := "sha256:" + strings.TrimPrefix(strings.ToLower(chosen.Digest), "sha256:"); {
	case chosen.Digest == "" || listed == decoded.digest():
		return decoded, nil
	case listed == sent.digest():
		return sent, nil
	default:
		return snapshot{}, fmt.Errorf("the archive of version %s has the digest %s, but the index says %s", chosen.Version, sent.digest(), listed)
	}
}

func (c listedChart) list(got snapshot, diags *diag.List) (listing, error) {
	return unpack(c.name, got.content, c.subpath, diags)
}

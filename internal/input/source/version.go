package source

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// cutVersion takes the parameter version out of a query. A plus in it stays a plus.
func cutVersion(query string) (version, rest string, err error) {
	var others []string
	for parameter := range strings.SplitSeq(query, "&") {
		if escaped, ok := strings.CutPrefix(parameter, "version="); !ok {
			others = append(others, parameter)
		} else if version, err = url.PathUnescape(escaped); err != nil {
			return "", "", errInvalidURL
		}
	}
	return version, strings.Join(others, "&"), nil
}

// chooseVersion takes a version as written, else the newest in a range, as helm does. It returns -1 if none matches.
func chooseVersion(versions []string, wanted string) (int, error) {
	if exact := slices.Index(versions, wanted); exact >= 0 && wanted != "" {
		return exact, nil
	}
	allowed, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return -1, fmt.Errorf("%q is neither a version of the chart nor a range of versions", wanted)
	}
	chosen := -1
	var newest *semver.Version
	for i, candidate := range versions {
		if version, err := semver.NewVersion(candidate); err == nil && allowed.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			chosen, newest = i, version
		}
	}
	return chosen, nil
}

// Package skew adapts the Go view to libraries that are older than the generator,
// and to clusters that are newer than the types. A package's declarations go in,
// and come out marked with how they are to be encoded.
package skew

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/crdloom/crdloom/internal/config"
)

// Release is a minor release of Kubernetes: 30 is 1.30, whose Go modules are
// v0.30. Zero stands for Newest.
type Release int

// Output is tested on the releases from Oldest to Newest. A later release is treated as Newest.
const (
	Oldest Release = 30
	Newest Release = 37
	// FirstWithOmitZero is the first release whose unstructured converter knows that tag.
	FirstWithOmitZero Release = 34
)

var releasePattern = regexp.MustCompile(`^v?[01]\.([1-9]\d{0,2})(\.\d+([-+].*)?)?$`)

// ParseRelease reads a release as Kubernetes writes it, 1.30 or v1.30.2, or as
// its modules do, v0.30.2. It reports false for anything else.
func ParseRelease(text string) (Release, bool) {
	match := releasePattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	minor, err := strconv.Atoi(match[1])
	return Release(minor), err == nil
}

// ReleaseOf returns the release that a target's options name, or zero.
func ReleaseOf(options config.Types) Release {
	release, _ := ParseRelease(options.Kubernetes)
	return release
}

// Before reports whether r is older than other.
func (r Release) Before(other Release) bool { return r != 0 && r < other }

// String returns the release as Kubernetes writes it: 1.30.
func (r Release) String() string { return fmt.Sprintf("1.%d", int(r)) }

// Modules returns the major and minor version of the release's Go modules: v0.30.
func (r Release) Modules() string { return fmt.Sprintf("v0.%d", int(r)) }

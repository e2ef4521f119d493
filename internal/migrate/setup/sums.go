package setup

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// SumsFile lists the copies in its folder, so that a later release replaces none that the user has changed or added.
const SumsFile = ".crdloom-copies"

// Sums are digests by file name.
type Sums map[string]string

// ReadSums reads the content of a SumsFile, which may be nil.
func ReadSums(content []byte) Sums {
	sums := Sums{}
	for line := range strings.Lines(string(content)) {
		if words := strings.Fields(line); len(words) == 2 {
			sums[words[1]] = words[0]
		}
	}
	return sums
}

// Set records a copy.
func (s Sums) Set(name string, content []byte) { s[name] = digest(content) }

// Differs reports whether a file was recorded with other content.
func (s Sums) Differs(name string, content []byte) bool {
	return s[name] != "" && s[name] != digest(content)
}

// Encode returns the content of a SumsFile.
func (s Sums) Encode() (content []byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		content = fmt.Appendf(content, "%s  %s\n", s[name], name)
	}
	return content
}

// digest ignores the line ends that git may change in a checkout.
func digest(content []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}

package release

import (
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestTheChangelogsCommandFindsEmbeddedKinds(t *testing.T) {
	command := regexp.MustCompile(`(?m)^grep .*$`).FindString(testenv.ReadFile(t, testenv.Repo("CHANGELOG.md")))
	for line, isEmbedded := range map[string]bool{
		"\tv1.Queue":                           true,
		"\t*v1.Broker `json:\",inline\"`":      true,
		"\tQueue // in its own package":        true,
		"type t struct{ v1.Queue; Extra int }": true,
		"\tQueue v1.Queue":                     false,
		"\tv1.QueueSpec":                       false,
		"\tq := v1.Queue{}":                    false,
	} {
		dir := t.TempDir()
		testenv.WriteTree(t, dir, map[string]string{"a.go": line + "\n"})
		if found := testenv.Run(t, dir, nil, "sh", "-c", command).Stdout; strings.Contains(found, "a.go:1:") != isEmbedded {
			t.Errorf("for %q it prints %q", line, found)
		}
	}
}

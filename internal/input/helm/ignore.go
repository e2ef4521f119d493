package helm

import (
	"path"
	"strings"
)

// ignoreRules are the lines of a .helmignore. Helm's own package for them would
// bring all of Helm's requirements into go.mod.
type ignoreRules []string

// ignores takes a path that starts from the chart's folder.
func (rules ignoreRules) ignores(name string, isDir bool) bool {
	for _, rule := range rules {
		if rule = strings.TrimSpace(rule); rule == "" || rule[0] == '#' {
			continue
		}
		pattern, isNegated := strings.CutPrefix(rule, "!")
		pattern, onlyFolders := strings.CutSuffix(pattern, "/")
		subject := name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		matches, _ := path.Match(strings.TrimPrefix(pattern, "/"), subject)
		// Unlike in git, !x does not bring x back: it leaves out all but x.
		if (matches && (isDir || !onlyFolders)) != isNegated {
			return true
		}
	}
	return false
}

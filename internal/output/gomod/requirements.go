package gomod

import (
	"strings"

	"golang.org/x/mod/module"
)

// Requirements returns the modules that Advise would add to an empty go.mod for a target.
func Requirements(target Target) []module.Version {
	var required []module.Version
	for argument := range strings.FieldsSeq(new(Module).Advise(target).Command) {
		if path, version, hasVersion := strings.Cut(argument, "@"); hasVersion {
			required = append(required, module.Version{Path: path, Version: version})
		}
	}
	return required
}

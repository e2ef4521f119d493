package exact

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/test/roundtrip"
)

// checkUnknownPaths holds the answer of UnknownPaths between two bounds. It must have
// each key with content that Go does not show, and nothing that is written as Go has it.
func checkUnknownPaths(paths []string, shown, written any) (problems []string) {
	if !slices.IsSorted(paths) {
		problems = append(problems, fmt.Sprintf("UnknownPaths is not sorted: %q", paths))
	}
	unexplained := slices.Clone(paths)
	var walk func(path string, shown, written any)
	walk = func(path string, shown, written any) {
		if reflect.DeepEqual(shown, written) {
			return
		}
		if i := slices.IndexFunc(unexplained, func(listed string) bool { return "."+listed == path }); i >= 0 {
			unexplained = slices.Delete(unexplained, i, i+1)
			return
		}
		switch written := written.(type) {
		case map[string]any:
			for _, key := range roundtrip.Keys(written) {
				walk(path+"."+key, member(shown, key), written[key])
			}
		case []any:
			items, _ := shown.([]any)
			for i := range min(len(items), len(written)) {
				walk(fmt.Sprintf("%s[%d]", path, i), items[i], written[i])
			}
		default:
			if is[absent](shown) && !isEmpty(written) || strings.HasSuffix(path, ".newer") {
				problems = append(problems, fmt.Sprintf("UnknownPaths lacks %s: %q", path, paths))
			}
		}
	}
	walk("", shown, written)
	if len(unexplained) > 0 {
		problems = append(problems, fmt.Sprintf("UnknownPaths has %q, which Go shows or which are not written", unexplained))
	}
	return problems
}

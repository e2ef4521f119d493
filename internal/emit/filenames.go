package emit

import (
	"path"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// longestFileName is the limit of every usual file system, in bytes.
const longestFileName = 255

// CheckPaths refuses, at the input's line, a path that no disk could hold.
func CheckPaths(files []File, api *schema.API, diags *diag.List) {
	isFile := map[string]bool{}
	for _, file := range files {
		isFile[file.Path] = true
	}
	for _, file := range files {
		for name := file.Path; name != "."; name = path.Dir(name) {
			problem := ""
			if len(path.Base(name)) > longestFileName {
				problem = "is too long for a file system"
			} else if name != file.Path && isFile[name] {
				problem = "would be both a file and a folder"
			}
			if problem != "" {
				diags.Errorf(OriginOf(name, api), "the name %s %s; leave this CRD out with --exclude, or give its group a folder under groups in the config", name, problem)
				return
			}
		}
	}
}

// OriginOf returns the place of the kind whose group, version and name make up most of a path.
func OriginOf(name string, api *schema.API) (origin diag.Position) {
	plain := strings.NewReplacer(".", "", "-", "", "_", "")
	name, best := strings.ToLower(plain.Replace(name)), -1
	for kind := range api.Kinds() {
		length := 0
		for _, part := range []string{kind.Group, kind.Version, kind.Name} {
			if part = strings.ToLower(plain.Replace(part)); strings.Contains(name, part) {
				length += len(part)
			}
		}
		if length > best {
			origin, best = kind.Pos, length
		}
	}
	return origin
}

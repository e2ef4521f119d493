// Package namesfile stores the graph of Go declarations as crdloom-names.yaml.
// The file's text goes in and the graph comes out, and the other way round.
package namesfile

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// FileName is the file's usual name.
const FileName = "crdloom-names.yaml"

// Beside returns the names file of a new config: crdloom-names.yaml for crdloom.yaml. Two
// configs in one folder so get a file each.
func Beside(config string) string {
	return strings.TrimSuffix(config, filepath.Ext(config)) + "-names.yaml"
}

// Version is the format that this release reads and writes.
const Version = 1

// File is a names file.
type File struct {
	*goapi.Graph
	// Settings are those of the last run that wrote the file.
	Settings Settings
	// FolderKeepsReuse is not stored. It says that the folder which reads the file was made with today's
	// --reuse-k8s. Settings may differ even so, since they may be those of another folder or naming.
	FolderKeepsReuse bool
	comments         comments
}

// Settings are the options of gen types that decide names and types.
type Settings struct {
	// Naming is empty in a file that does not say, which means short.
	Naming               string
	ReuseK8s, ShareTypes bool
	// Crossplane is empty for no runtime.
	Crossplane string
}

// New returns a file that remembers nothing.
func New() *File { return &File{Graph: goapi.NewGraph()} }

// groupsKeys has the key of the file under which each naming has its groups.
var groupsKeys = map[string]string{goapi.ShortNaming: "groups", goapi.PathNaming: "pathGroups", goapi.UpjetNaming: "upjetGroups"}

var namings = []string{goapi.ShortNaming, goapi.PathNaming, goapi.UpjetNaming}

// sectionOf returns the name by which other sections refer to the types of a group.
func sectionOf(naming, group string) string {
	if naming == goapi.ShortNaming {
		return group
	}
	return naming + "/" + group
}

// ofPointers follows the name of a list whose items are pointers.
const ofPointers = " of pointers"

// StructTag matches the struct tags that the file can hold.
var StructTag = regexp.MustCompile(`^[\w.-]+:".*"$`)

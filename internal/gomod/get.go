package gomod

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/emit"
)

const (
	apimachinery      = "k8s.io/apimachinery"
	controllerRuntime = "sigs.k8s.io/controller-runtime"
)

// kubernetes lists modules that must all be on one release.
var kubernetes = []string{
	apimachinery, "k8s.io/api", "k8s.io/client-go", "k8s.io/apiextensions-apiserver", "k8s.io/apiserver", "k8s.io/component-base",
}

// line is a release of Kubernetes with the modules known to build on it.
type line struct {
	// release is what a go.mod without Kubernetes gets, and oldest what it may have.
	release, oldest string
	modules         map[string]string
}

var (
	// Kubernetes 1.34 is the first whose converter knows omitzero.
	currentLine = line{release: "v0.37.2", oldest: "v0.34.0", modules: map[string]string{
		"github.com/hashicorp/terraform-plugin-framework":            "v1.19.0",
		"github.com/hashicorp/terraform-plugin-framework-validators": "v0.19.0",
	}}
	crossplaneLines = map[string]line{
		"v1": {release: "v0.32.3", oldest: "v0.32.3", modules: map[string]string{
			"github.com/crossplane/crossplane-runtime": "v1.20.0",
			"github.com/crossplane/upjet":              "v1.11.0",
		}},
		"v2": {release: "v0.37.2", oldest: "v0.37.2", modules: map[string]string{
			"github.com/crossplane/crossplane-runtime/v2": "v2.5.0",
			"github.com/crossplane/crossplane/apis/v2":    "v2.5.0",
			"github.com/crossplane/upjet/v2":              "v2.5.1",
		}},
	}
	testedControllerRuntime = map[string]string{"v0.32": "v0.19.0", "v0.37": "v0.25.2"}
)

// Needs is what go.mod lacks, as the arguments of a go get that adds it.
type Needs struct {
	imports map[string]bool
	// patterns name the generated packages. With them, go get also adds what
	// the named modules need in turn.
	patterns   []string
	crossplane string
}

// Add notes what a target's files import. crossplane is "v1" or "v2" for a
// target on that runtime.
func (n *Needs) Add(files []emit.File, importPath, crossplane string) {
	if n.imports == nil {
		n.imports = map[string]bool{}
	}
	for _, file := range files {
		imports := file.Imports
		if !file.OnDisk && path.Ext(file.Path) == ".go" {
			imports = Imports(file.Content)
		}
		for _, importPath := range imports {
			n.imports[importPath] = true
		}
	}
	n.patterns = append(n.patterns, importPath+"/...")
	if _, known := crossplaneLines[crossplane]; known {
		n.crossplane = crossplane
	}
}

// Imports lists what a Go file imports. It relies on gofmt's layout, and reads no further.
func Imports(source []byte) (imports []string) {
	_, rest, _ := bytes.Cut(source, []byte("\npackage "))
	_, rest, _ = bytes.Cut(rest, []byte("\n"))
	for text := range bytes.Lines(rest) {
		isImport := text[0] == '\t' || bytes.HasPrefix(text, []byte("import "))
		if parts := bytes.Split(text, []byte(`"`)); isImport && len(parts) > 2 {
			imports = append(imports, string(parts[1]))
		} else if !isImport && text[0] != '\n' && text[0] != ')' && text[0] != '/' {
			break
		}
	}
	return imports
}

// GoGet returns the command that gives a module what the files need, or "" if it has all.
func (n *Needs) GoGet(m *Module) string {
	versions := n.versions(m)
	lacking := false
	wanted := map[string]bool{}
	for importPath := range n.imports {
		if host, _, _ := strings.Cut(importPath, "/"); !strings.Contains(host, ".") || isWithin(importPath, m.path) {
			continue
		}
		module := provider(importPath, versions)
		switch {
		case module == "":
			lacking = lacking || provider(importPath, m.requires) == ""
		case m.requires[module] == "" || slices.Contains(kubernetes, module) && m.isBehind(module, n.line().oldest):
			wanted[module] = true
		}
	}
	if len(wanted) == 0 && !lacking {
		return ""
	}
	// Crossplane and controller-runtime would bring these on releases of their own.
	for module := range maps.Clone(wanted) {
		if module == controllerRuntime || strings.HasPrefix(module, "github.com/crossplane/") {
			for _, brought := range []string{apimachinery, "k8s.io/api", "k8s.io/client-go", "k8s.io/apiextensions-apiserver"} {
				wanted[brought] = wanted[brought] || m.requires[brought] == ""
			}
		}
	}
	for _, module := range append([]string{controllerRuntime}, kubernetes...) {
		wanted[module] = wanted[module] || wanted[apimachinery] && m.isBehind(module, versions[module])
	}
	command := []string{"go", "get"}
	for _, module := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[module] {
			command = append(command, module+"@"+versions[module])
		}
	}
	return strings.Join(append(command, n.patterns...), " ")
}

func (n *Needs) line() line {
	if n.crossplane != "" {
		return crossplaneLines[n.crossplane]
	}
	needed := currentLine
	// code-generator writes for the client-go of its own release.
	if n.imports["k8s.io/client-go/gentype"] {
		needed.oldest = semver.MajorMinor(needed.release) + ".0"
	}
	return needed
}

// versions returns the version of each known module that suits this go.mod.
func (n *Needs) versions(m *Module) map[string]string {
	release := ""
	for _, module := range kubernetes {
		if semver.Compare(m.requires[module], release) > 0 && semver.Major(m.requires[module]) == "v0" {
			release = m.requires[module]
		}
	}
	if semver.Compare(release, n.line().oldest) < 0 {
		release = n.line().release
	}
	versions := maps.Clone(currentLine.modules)
	maps.Copy(versions, n.line().modules)
	for _, module := range kubernetes {
		versions[module] = release
	}
	if versions[controllerRuntime] = testedControllerRuntime[semver.MajorMinor(release)]; versions[controllerRuntime] == "" {
		// controller-runtime has one minor version for each of Kubernetes'.
		minor, _ := strconv.Atoi(strings.TrimPrefix(semver.MajorMinor(release), "v0."))
		versions[controllerRuntime] = fmt.Sprintf("v0.%d.0", minor-12)
	}
	return versions
}

// OlderAPI returns the module's version of k8s.io/api if it is older than the
// release that --reuse-k8s matches, and else "".
func (m *Module) OlderAPI() (has, matched string) {
	const api = "k8s.io/api"
	if matched = semver.MajorMinor(currentLine.release); m.isBehind(api, matched+".0") {
		return m.requires[api], matched
	}
	return "", matched
}

// isBehind passes over v0.0.0, which stands in for a replaced module.
func (m *Module) isBehind(module, version string) bool {
	required := m.requires[module]
	return required != "" && required != "v0.0.0" && semver.Compare(required, version) < 0
}

// provider returns the module that holds a package, or "".
func provider(importPath string, modules map[string]string) string {
	for ; importPath != "." && importPath != "/"; importPath = path.Dir(importPath) {
		if modules[importPath] != "" {
			return importPath
		}
	}
	return ""
}

func isWithin(importPath, module string) bool {
	return importPath == module || strings.HasPrefix(importPath, module+"/")
}

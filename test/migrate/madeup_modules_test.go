package migrate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/testenv"
)

// usage is how much a caller has to do with the special part of its kind.
type usage int

const (
	setsIt usage = iota
	passesItOn
	neverMeetsIt
)

// madeUp is an authors' module, and a user's module with one caller for each of its kinds.
type madeUp struct {
	*inventor
	authors, user map[string]string
	// kinds are named as their files are, less the ending.
	kinds []string
}

// makeUp makes enough kinds for some rounds of the ordinary parts, and then one for each usage of each special part.
func makeUp(t *testing.T, seed uint64, rounds int, usages ...usage) *madeUp {
	var parts []part
	if err := yaml.UnmarshalStrict([]byte(testenv.ReadFile(t, "testdata/madeup/parts.yaml")), &parts); err != nil {
		t.Fatal(err)
	}
	m := &madeUp{authors: map[string]string{}, user: map[string]string{}}
	m.inventor = &inventor{Rand: rand.New(rand.NewPCG(seed, 0)), ordinary: slices.DeleteFunc(slices.Clone(parts), part.isSpecial)}
	for name, content := range filesOf(t, "madeup/fixed.txtar") {
		module, name, _ := strings.Cut(name, "/")
		map[string]map[string]string{"authors": m.authors, "user": m.user}[module][name] = content
	}
	for m.dealt < rounds*len(m.ordinary) {
		m.addKind(m.structure(2), setsIt)
	}
	for _, special := range parts {
		for i := 0; special.isSpecial() && i < len(usages); i++ {
			spec := m.structure(0)
			m.add(spec, special, usages[i] == setsIt)
			m.addKind(spec, usages[i])
		}
	}
	return m
}

// authorsPackages has the name of the package in each folder. Two are named unlike their folders.
var authorsPackages = map[string]string{"apis/plain/v1": "v1", "apis/renamed/v1": "renamedv1", commonFolder: "common"}

const commonFolder = "apis/go-common"

func (m *madeUp) addKind(spec *structure, use usage) {
	name, group := m.name("Kind"), pick(m.inventor, "plain", "renamed")
	file, folder := strings.ToLower(name), "apis/"+group+"/v1"
	declared := strings.NewReplacer("Xx", name, "STRUCT", spec.source()).Replace(kindSource) + strings.Join(m.declared, "\n")
	shared := strings.Join(m.shared, "\n")
	if use == neverMeetsIt {
		declared, shared = strings.ReplaceAll(declared, leftMark, ""), strings.ReplaceAll(shared, leftMark, "")
	}
	m.authors[folder+"/"+file+".go"] = goFile(authorsPackages[folder], ownQualifier.ReplaceAllString(declared, ""))
	m.authors[folder+"/doc.go"] = fmt.Sprintf("// +groupName=%s.example.com\npackage %s\n", group, authorsPackages[folder])
	m.authors[commonFolder+"/"+file+".go"] = goFile("common", shared)
	m.authors["crds/"+file+".yaml"] = fmt.Sprintf(crdSource, file, group, name, mustEncode(spec.schema()))
	m.kinds, m.declared, m.shared = append(m.kinds, file), nil, nil

	body := "show(v1.XxName)"
	if use != neverMeetsIt {
		body = strings.NewReplacer("SETS", strings.Join(spec.sets, "\n"), "DOCUMENT", fmt.Sprintf("%q", mustEncode(spec.document))).Replace(callerSource)
	}
	body = fmt.Sprintf("func init() { callers = append(callers, func() {\nfmt.Println(\"# %s\")\n%s\n}) }\n", file, strings.ReplaceAll(body, "Xx", name))
	m.user[file+".go"] = m.withImport(folder, body)
}

var ownQualifier = regexp.MustCompile(`\bv1\.`)

// withImport returns a caller's file, which imports the kind's package in one of the ways that Go has.
func (m *madeUp) withImport(folder, body string) string {
	importPath, own := `"example.com/madeup/`+folder+`"`, authorsPackages[folder]
	var imports, qualifiers []string
	for _, name := range pick(m.inventor, []string{""}, []string{"api"}, []string{"."}, []string{"_", "api"}, []string{"", "again"}, []string{".", "api"}) {
		imports = append(imports, name+" "+importPath)
		if qualifier, isSpecial := map[string]string{"": own + ".", ".": ""}[name]; isSpecial {
			qualifiers = append(qualifiers, qualifier)
		} else if name != "_" {
			qualifiers = append(qualifiers, name+".")
		}
	}
	// Each import must be used.
	body += strings.Repeat("const _ = v1."+regexp.MustCompile(`Kind\d+`).FindString(body)+"Name\n", len(qualifiers))
	turn := 0
	return goFile("main", ownQualifier.ReplaceAllStringFunc(body, func(string) string {
		turn++
		return qualifiers[turn%len(qualifiers)]
	}), imports...)
}

var importPaths = map[string]string{
	"fmt": `"fmt"`, "json": `"encoding/json"`, "reflect": `"reflect"`, "strings": `"strings"`, "time": `"time"`, "pkix": `"crypto/x509/pkix"`,
	"metav1": `metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"`, "runtime": `"k8s.io/apimachinery/pkg/runtime"`,
	"resource": `"k8s.io/apimachinery/pkg/api/resource"`, "intstr": `"k8s.io/apimachinery/pkg/util/intstr"`,
	"deep": `"example.com/madeup/deep"`, "common": `"example.com/madeup/` + commonFolder + `"`,
}

func goFile(packageName, body string, imports ...string) string {
	for _, name := range slices.Sorted(maps.Keys(importPaths)) {
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(body) {
			imports = append(imports, importPaths[name])
		}
	}
	return fmt.Sprintf("package %s\n\nimport (\n%s\n)\n\n%s\n", packageName, strings.Join(imports, "\n"), body)
}

const kindSource = `const XxName = "Xx"

type Xx struct {
	metav1.TypeMeta   ` + "`json:\",inline\"`" + `
	metav1.ObjectMeta ` + "`json:\"metadata,omitempty\"`" + `
	Spec              XxSpec ` + "`json:\"spec\"`" + `
}

func (in *Xx) DeepCopy() *Xx                 { return deep.Copy(in) }
func (in *Xx) DeepCopyObject() runtime.Object { return deep.Copy(in) }

type XxSpec STRUCT

`

const crdSource = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[2]s.example.com}
spec:
  group: %[2]s.example.com
  scope: Namespaced
  names: {kind: %[3]s, plural: %[1]ss}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}, spec: %[4]s}
`

// callerSource encodes a kind and its spec apart, since only the kind goes through the generated JSON methods.
const callerSource = `var built v1.Xx
it := &built.Spec
show(built, it)
showTags(reflect.TypeFor[v1.XxSpec]())
SETS
copied := built.DeepCopy()
show(built, &built, it, *it, copied)
overwrite(&copied.Spec, DOCUMENT)
show(built, decode[v1.Xx](encode(&built)).Spec)
decoded := decode[v1.Xx]("{\"metadata\":{\"name\":\"a\"},\"spec\":" + DOCUMENT + "}")
show(&decoded.DeepCopy().Spec, decode[v1.XxSpec](DOCUMENT))`

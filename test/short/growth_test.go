package short

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// grower changes CRDs in the ways that must break no caller.
type grower struct {
	*random.Source
	crds []*apiextensionsv1.CustomResourceDefinition
	// versions counts those added, so that each has a name of its own.
	versions int
}

var kindNames = []string{"Device", "Port", "DeviceSpec", "Range", "Name", "PortList2", "Type", "Hub", "DevicePort"}

func (g *grower) grow() {
	crd := g.crds[g.IntN(len(g.crds))]
	version := &crd.Spec.Versions[g.IntN(len(crd.Spec.Versions))]
	switch choice := g.IntN(20); {
	case choice == 0 && len(g.crds) < len(kindNames):
		added := g.CRD("example.com", kindNames[len(g.crds)], version.Name)
		if g.IntN(2) == 0 {
			added.Spec.Versions[0].Schema = version.Schema.DeepCopy()
		}
		g.crds = append(g.crds, added)
	case choice == 1:
		g.versions++
		added := version.DeepCopy()
		added.Name, added.Storage = fmt.Sprint([]string{"v", "v1beta"}[g.IntN(2)], g.versions+1), false
		crd.Spec.Versions = append(crd.Spec.Versions, *added)
	default:
		g.growBelow(version.Schema.OpenAPIV3Schema, version.Schema.OpenAPIV3Schema)
	}
}

// growBelow adds a field or an enum value somewhere, and rewords the descriptions on the way.
func (g *grower) growBelow(props, root *random.Props) {
	props.Description = []string{props.Description, g.Text(), "PortRange is a range of ports."}[g.IntN(3)]
	switch keys := slices.Sorted(maps.Keys(props.Properties)); {
	case props.Enum != nil:
		value, _ := json.Marshal(g.Keys[g.IntN(len(g.Keys))])
		props.Enum = append(slices.Clip(props.Enum), apiextensionsv1.JSON{Raw: value})
	case props.Items != nil:
		g.growBelow(props.Items.Schema, root)
	case props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil:
		g.growBelow(props.AdditionalProperties.Schema, root)
	case len(keys) > 0 && g.IntN(4) > 0:
		key := keys[g.IntN(len(keys))]
		below := props.Properties[key]
		g.growBelow(&below, root)
		props.Properties[key] = below
	case props.Type == "object" && props.AdditionalProperties == nil:
		g.addField(props, root)
	}
}

func (g *grower) addField(props, root *random.Props) {
	key, field := g.Keys[g.IntN(len(g.Keys))], g.Schema(2)
	// A copy makes a path that has the shape of another.
	if others := root.Properties["spec"].Properties; len(others) > 0 && g.IntN(2) == 0 {
		field = *new(others[slices.Sorted(maps.Keys(others))[g.IntN(len(others))]]).DeepCopy()
	}
	if _, isTaken := props.Properties[key]; isTaken {
		return
	}
	if props.Properties == nil {
		props.Properties = map[string]random.Props{}
	}
	if props.Properties[key] = field; g.IntN(4) == 0 {
		props.Required = append(slices.Clip(props.Required), key)
	}
}

// namings are the flags under which growth must break no caller.
var namings = [][]string{{}, {"--naming", "path"}, {"--naming", "path", "--share-types"}}

func TestGrowthBreaksNoCaller(t *testing.T) {
	module := testenv.NewModule(t)
	chains, steps, retyped := 6, 6, 0
	if testenv.FullCorpus() {
		chains = 60
	}
	var sets []roundtrip.Set
	for chain := range chains {
		g := &grower{Source: random.New(seed()*1000 + uint64(chain))}
		g.Keys = []string{"name", "port", "ports", "getPort", "range", "podIP", "podIp", "status", "spec", "type", "deepCopy", "a,b", "http", "HTTP", "portIsNull"}
		g.crds = append(g.crds, g.CRD("example.com", kindNames[0], "v1alpha1", "v1"))
		g.crds[0].Spec.Versions[0].Schema = g.crds[0].Spec.Versions[1].Schema.DeepCopy()
		dir, inputs := fmt.Sprint("api", chain), fmt.Sprint("crds", chain)
		var callers []string
		for range steps {
			for i, crd := range g.crds {
				module.Write(fmt.Sprintf("%s/%d.json", inputs, i), asJSON(t, crd))
			}
			// Where two places that share a field come to differ in its type, the old type would lose data, and the run says so.
			said := module.Gen(append([]string{"types", inputs, "-o", dir, "--getters"}, namings[chain%len(namings)]...)...).Stderr
			if strings.Contains(said, " changes from ") {
				callers, retyped = nil, retyped+1
				t.Log(said)
			}
			callers = append(callers, callerOf(t, module, dir))
			for range 8 {
				g.grow()
			}
		}
		for i, caller := range callers {
			module.Write(fmt.Sprintf("callers%d/step%d/caller.go", chain, i), caller)
		}
		api := roundtrip.Load(t, module.Path(inputs))
		sets = append(sets, roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.RandomObjects(api, 8)})
	}
	if retyped > chains*steps/4 {
		t.Errorf("%d of %d steps changed a type", retyped, chains*steps)
	}
	module.Go("build", "-p=2", "./...")
	roundtrip.Check(t, module, sets...)
}

func TestGrowthThatClashesBreaksNoCaller(t *testing.T) {
	const text = "{type: string}"
	object := func(properties string) string { return "{type: object, properties: {" + properties + "}}" }
	spec := func(properties string) string { return "spec: " + object(properties) }
	labels := "matchLabels: {type: object, additionalProperties: " + text + "}"
	expressions := "matchExpressions: {type: array, items: {type: object, required: [key, operator], properties: {key: " + text +
		", operator: " + text + ", values: {type: array, items: " + text + "}}}}"
	module := testenv.NewModule(t)
	for name, steps := range map[string][2]string{
		"selector": {spec("pods: " + object(labels)), spec("pods: " + object(labels+", "+expressions))},
		"constant": {spec("tier: {type: string, enum: [gold]}"), spec("tier: {type: string, enum: [gold]}, tierGold: " + object("fee: "+text))},
		"twin":     {spec("tier: {type: string, enum: [gold]}"), spec("tier: {type: string, enum: [Gold, gold]}")},
		"status":   {spec("status: " + object("note: "+text)), spec("status: "+object("note: "+text)) + ", status: " + object("ready: "+text)},
		"freeform": {
			spec("extra: {type: object, x-kubernetes-preserve-unknown-fields: true}"),
			spec("extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {note: " + text + "}}"),
		},
	} {
		for i, flags := range namings {
			dir := fmt.Sprint(name, i)
			for step, properties := range steps {
				module.Write("crd.yaml", "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster, "+
					"names: {kind: Plan, plural: plans}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: "+object(properties)+"}}]}}")
				module.Gen(append([]string{"types", "crd.yaml", "-o", dir}, flags...)...)
				if step == 0 {
					module.Write("callers/"+dir+"/caller.go", callerOf(t, module, dir))
				}
			}
		}
	}
	module.Go("build", "-p=2", "./callers/...")
}

func TestSharedBumpsBreakNoCaller(t *testing.T) {
	module := testenv.NewModule(t)
	flags := []string{"-o", "api", "--reuse-k8s", "--markers=false"}
	for _, name := range []string{"gateway-api", "prometheus", "gke"} {
		flags[1] = name
		before, after := testenv.Shared(t, "corpus", "bumps", name, "old"), testenv.Shared(t, "corpus", "bumps", name, "new")
		module.Gen(append([]string{"types", before}, flags...)...)
		var report struct {
			Go      []struct{ Package, Identifier, Change string }
			Objects []struct{ Change string }
		}
		if err := json.Unmarshal([]byte(module.TryGen(append([]string{"diff", before, after, "--format", "json"}, flags...)...).Stdout), &report); err != nil {
			t.Fatal(err)
		}
		said := module.Gen(append([]string{"types", after}, flags...)...).Stderr
		for _, change := range report.Go {
			if change.Change == "" || change.Change == "renamed" || change.Change == "type-changed" && !strings.Contains(said, change.Identifier+" changes from") {
				t.Errorf("%s: %+v, and the run said:\n%s", name, change, said)
			}
		}
		t.Logf("%s: %d changes for Go callers, %d for objects", name, len(report.Go), len(report.Objects))
	}
}

// callerOf returns a package that uses every type, field, getter and constant below
// a folder, and compiles only while each keeps its name and its type.
func callerOf(t *testing.T, module *testenv.Module, dir string) string {
	t.Helper()
	files, _ := filepath.Glob(module.Path(dir + "/*/*/*.go"))
	c := &caller{imports: map[string]string{}}
	for _, name := range files {
		if !strings.HasSuffix(name, "_types.go") && !strings.HasSuffix(name, "_getters.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		c.file, c.pkg = file, testenv.ModulePath+filepath.ToSlash(strings.TrimPrefix(filepath.Dir(name), module.Dir))
		for node := range ast.Preorder(file) {
			c.use(node)
		}
	}
	source := "package caller\n"
	for imported, name := range c.imports {
		source += fmt.Sprintf("import %s %q\n", name, imported)
	}
	if c.Len() == 0 {
		t.Fatalf("%s declares nothing", dir)
	}
	return source + c.String()
}

type caller struct {
	strings.Builder
	imports map[string]string
	file    *ast.File
	pkg     string
}

func (c *caller) use(node ast.Node) {
	switch node := node.(type) {
	case *ast.TypeSpec:
		if fields, isStruct := node.Type.(*ast.StructType); isStruct {
			for _, field := range fields.Fields.List {
				for _, name := range field.Names {
					fmt.Fprintf(c, "var _ = %s{%s: *new(%s)}\n", c.spell(node.Name), name, c.spell(field.Type))
				}
			}
		}
		if node.Assign.IsValid() {
			fmt.Fprintf(c, "var _ *%s = new(%s)\n", c.spell(node.Name), c.spell(node.Type))
		}
		fmt.Fprintf(c, "var _ %s\n", c.spell(node.Name))
	case *ast.ValueSpec:
		value, _ := node.Values[0].(*ast.BasicLit)
		// A map literal with two equal keys does not compile.
		fmt.Fprintf(c, "var _ = map[bool]%s{false: \"\", %[2]s == %s: %[2]s}\n", c.spell(node.Type), c.spell(node.Names[0]), value.Value)
	case *ast.FuncDecl:
		if node.Type.Results != nil {
			receiver := c.spell(node.Recv.List[0].Type)
			fmt.Fprintf(c, "var _ func(%s) %s = (%[1]s).%[3]s\n", receiver, c.spell(node.Type.Results.List[0].Type), node.Name)
		}
	}
}

// spell writes a type as another package must.
func (c *caller) spell(expr ast.Expr) string {
	qualified := func(imported, name string) string {
		if c.imports[imported] == "" {
			c.imports[imported] = fmt.Sprint("p", len(c.imports), strings.NewReplacer("-", "", ".", "").Replace(path.Base(imported)))
		}
		return c.imports[imported] + "." + name
	}
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return "*" + c.spell(expr.X)
	case *ast.ArrayType:
		return "[]" + c.spell(expr.Elt)
	case *ast.MapType:
		return "map[string]" + c.spell(expr.Value)
	case *ast.SelectorExpr:
		return qualified(importPath(c.file, fmt.Sprint(expr.X)), expr.Sel.Name)
	default:
		if name := fmt.Sprint(expr); token.IsExported(name) {
			return qualified(c.pkg, name)
		}
		return fmt.Sprint(expr)
	}
}

// Compare parses a provider's apis folder and the packages that were generated
// in its place, and counts what agrees. It shares no code with gen migrate.
//
//	go run ./crossplane/compare [-v] PROVIDER/apis GENERATED
//
// It exits with 1 if anything differs. -v lists each difference.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

var verbose = flag.Bool("v", false, "list each difference")

// tally counts, for each sort of thing, how many the provider has and how many agree.
type tally struct {
	total, agreeing map[string]int
	// extractors counts the values that stand for the provider's own extractors.
	extractors map[string]int
	pkg        string
}

func (t *tally) check(sort, name, theirs, ours string) {
	t.total[sort]++
	if theirs == ours {
		t.agreeing[sort]++
	} else if *verbose {
		fmt.Printf("%s: %s %s: theirs %q, ours %q\n", sort, t.pkg, name, theirs, ours)
	}
}

func main() {
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: compare [-v] PROVIDER/apis GENERATED")
	}
	theirFolders, ourFolders := must(packageFolders(flag.Arg(0))), must(packageFolders(flag.Arg(1)))
	t := &tally{total: map[string]int{}, agreeing: map[string]int{}, extractors: map[string]int{}}
	for _, t.pkg = range slices.Sorted(maps.Keys(theirFolders)) {
		t.comparePackages(must(readSurface(theirFolders[t.pkg])), must(readSurface(ourFolders[t.pkg])))
	}
	for _, sort := range slices.Sorted(maps.Keys(t.total)) {
		fmt.Printf("%7d of %7d  %s\n", t.agreeing[sort], t.total[sort], sort)
	}
	for _, extractor := range slices.Sorted(maps.Keys(t.extractors)) {
		fmt.Printf("%7d times %s\n", t.extractors[extractor], extractor)
	}
	if !maps.Equal(t.total, t.agreeing) {
		os.Exit(1)
	}
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func (t *tally) comparePackages(theirs, ours surface) {
	reachable, suffix := theirs.isReachable(), ""
	if theirs.structs["ProviderConfig"] != nil || theirs.structs["StoreConfig"] != nil {
		suffix = " beside ProviderConfig"
	}
	sortOf := func(sort, owner string) string {
		if !reachable[owner] {
			return sort + " of no kind" + suffix
		}
		return sort + suffix
	}
	for _, name := range slices.Sorted(maps.Keys(theirs.structs)) {
		t.check(sortOf("structs", name), name, fieldNames(theirs.structs[name]), fieldNames(ours.structs[name]))
		for field, row := range theirs.structs[name] {
			t.check(sortOf("fields", name), name+"."+field, row, ours.structs[name][field])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(theirs.methods)) {
		owner, method, _ := strings.Cut(name, ".")
		t.check(sortOf("methods", owner), name, theirs.methods[name], ours.methods[name])
		their, our := theirs.bodies[name], ours.bodies[name]
		switch method {
		case "GetTerraformResourceType", "GetTerraformSchemaVersion", "GetConnectionDetailsMapping":
			t.check("results of "+method, name, matches(literals, their), matches(literals, our))
		case "LateInitialize":
			t.check("skips of "+method, name, matches(theirSkips, their), matches(quoted, matches(ourSkips, our)))
		case "ResolveReferences":
			t.compareReferences(name, their, our)
		}
	}
}

func fieldNames(fields map[string]string) string {
	if fields == nil {
		return "no such struct"
	}
	return strings.Join(slices.Sorted(maps.Keys(fields)), " ")
}

var (
	literals   = regexp.MustCompile(`("[^"]*":\s+"[^"]*"|return .*["\d]\n)`)
	quoted     = regexp.MustCompile(`("[^"]*")`)
	theirSkips = regexp.MustCompile(`With(?:Name|Conditional)Filter\(("[^"]*")`)
	ourSkips   = regexp.MustCompile(`(skip: \[\]string\{[^}]*|skippingSetIn\([^)]*)`)

	theirReference = regexp.MustCompile(`(?s)(?:GetManagedResource\("([^"]*)", "([^"]*)", "([^"]*)".*?)?` +
		`CurrentValues?: +(?:[\w.]+\()?mg\.([\w.\[\]]+).*?Extract: +([^\n]*),\n.*?Managed: +(?:&(?:\w+\.)?(\w+))?`)
	ourReference = regexp.MustCompile(`referenceLink\{field: "[^"]*", group: "([^"]*)", kind: "([^"]*)", versions: \[\]string\{"([^"]*)"\}, ` +
		`value: "([^"]*)".*\n\s+&in\.([\w.\[\]]+)`)
	index         = regexp.MustCompile(`\[\w+\]`)
	parameterPath = regexp.MustCompile(`^\w+\.ExtractParamPath\("(.*)", (\w+)\)$`)
)

// matches returns a pattern's first group at each match, sorted, and without regard to spacing.
func matches(pattern *regexp.Regexp, text string) string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(strings.Fields(match[1]), " "))
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), ", ")
}

func (t *tally) compareReferences(name, theirs, ours string) {
	links := map[string][]string{}
	for _, match := range ourReference.FindAllStringSubmatch(ours, -1) {
		links[index.ReplaceAllString(match[5], "")] = match
	}
	for _, match := range theirReference.FindAllStringSubmatch(theirs, -1) {
		field, extractor := index.ReplaceAllString(match[4], ""), match[5]
		link, at := slices.Concat(links[field], make([]string, 5)), name+" "+field
		if match[6] != "" {
			// Such a resolver has the group and version only in an import.
			t.check("targets of references", at, match[6], link[2])
		} else {
			t.check("targets of references", at, match[1]+"/"+match[2]+"/"+match[3], link[1]+"/"+link[3]+"/"+link[2])
		}
		switch parameter, value := parameterPath.FindStringSubmatch(extractor), link[4]; {
		case extractor == "reference.ExternalName()":
			t.check("values of references", at, "metadata.annotations[crossplane.io/external-name]", value)
		case extractor == "resource.ExtractResourceID()":
			t.check("values of references", at, "status.atProvider.id", value)
		case parameter != nil:
			section := map[string]string{"true": "status.atprovider.", "false": "spec.forprovider."}[parameter[2]]
			t.check("values of references", at, section+strings.ReplaceAll(strings.ToLower(parameter[1]), "_", ""), strings.ToLower(value))
		case strings.HasPrefix(value, "extractors."):
			t.extractors[extractor+" is a hook"]++
		default:
			t.extractors[extractor+" is "+value]++
		}
	}
}

package clients

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const stubFolder = "apis"

// A placeholder is a letter for its sort, its number and a closing Z, as in
// Kq00012Z. The generators lower the case of its first letter for private
// names, and of both for folders and resources.
const (
	groupSort   = 'G'
	versionSort = 'V'
	kindSort    = 'K'
	pluralSort  = 'P'
)

var placeholderPattern = regexp.MustCompile(`[GVKPgvkp]q\d{5,}[Zz]`)

func placeholder(sort rune, index int) string { return fmt.Sprintf("%cq%05dZ", sort, index) }

func parsePlaceholder(text string) (sort rune, index int) {
	index, _ = strconv.Atoi(text[2 : len(text)-1])
	return unicode.ToUpper(rune(text[0])), index
}

// stubs returns packages with no more than the generators read, and the
// driver's input. They import nothing, so the user's own types never matter.
func (n *names) stubs() (files []emit.File, plurals []byte) {
	sources := make([][]byte, len(n.versions))
	for i, v := range n.versions {
		groupName := placeholder(groupSort, v.group)
		sources[i] = fmt.Appendf(nil, "// +groupName=%s\n// +groupGoName=%s\npackage stub\n\ntype ObjectMeta struct{}\n", strings.ToLower(groupName), groupName)
	}
	for i, k := range n.kinds {
		name := placeholder(kindSort, i)
		sources[k.version] = fmt.Appendf(sources[k.version], "\n// %s\ntype %s struct {\nObjectMeta `json:\"metadata\"`\nStatus struct{}\n}\n",
			strings.Join(k.tags(), "\n// "), name)
		plurals = fmt.Appendf(plurals, "%s:%s\n", name, placeholder(pluralSort, i))
	}
	for i, v := range n.versions {
		files = append(files, file(strings.ToLower(path.Join(placeholder(groupSort, v.group), placeholder(versionSort, i))), "doc.go", sources[i]))
	}
	return files, plurals
}

func (k *kind) tags() []string {
	tags := []string{"+genclient"}
	if !k.Schema.Namespaced {
		tags = append(tags, "+genclient:nonNamespaced")
	}
	if !k.Schema.HasStatusSubresource {
		tags = append(tags, "+genclient:noStatus")
	}
	if k.Schema.Scale != nil {
		const scale = "k8s.io/api/autoscaling/v1.Scale"
		tags = append(tags,
			"+genclient:method=GetScale,verb=get,subresource=scale,result="+scale,
			"+genclient:method=UpdateScale,verb=update,subresource=scale,input="+scale+",result="+scale)
	}
	return tags
}

// fill replaces each placeholder in a text.
func fill(text string, with func(found string, sort rune, index int) string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(found string) string {
		sort, index := parsePlaceholder(found)
		return with(found, sort, index)
	})
}

// identifier fills in Go names, each followed by suffix.
func (n *names) identifier(text, suffix string) string {
	return fill(text, func(found string, sort rune, index int) string {
		var name string
		switch sort {
		case groupSort:
			name = n.groups[index].goName
		case versionSort:
			name = n.versions[index].goName
		case kindSort:
			name = n.kinds[index].Base
		default:
			name = n.kinds[index].goPlural
		}
		if unicode.IsLower(rune(found[0])) {
			first, size := utf8.DecodeRuneInString(name)
			name = string(unicode.ToLower(first)) + name[size:]
		}
		return name + suffix
	})
}

// literal fills in the names that the API server knows.
func (n *names) literal(text string) string {
	return fill(text, func(found string, sort rune, index int) string {
		switch {
		case sort == groupSort:
			return n.groups[index].name
		case sort == versionSort:
			return n.versions[index].Schema.Name
		case sort == pluralSort:
			return n.kinds[index].Schema.Plural
		case found[0] == kindSort:
			return n.kinds[index].Schema.Name
		default:
			return strings.ToLower(n.kinds[index].Schema.Name)
		}
	})
}

// folder fills in the folders that the types have.
func (n *names) folder(text string) string {
	return fill(text, func(_ string, sort rune, index int) string {
		if sort == groupSort {
			return n.groups[index].folder
		}
		return path.Base(n.versions[index].Dir)
	})
}

// realImport returns where a package of the scratch module is in the user's.
func (n *names) realImport(scratch string) string {
	rest, isOwn := strings.CutPrefix(scratch, toolchain.ModulePath+"/")
	if !isOwn {
		return scratch
	}
	return path.Join(n.importPath, n.folder(strings.TrimPrefix(rest, stubFolder+"/")))
}

// importName names an import for its group, its version and its role. It is
// empty where the generators' own name will do.
func (n *names) importName(scratch string) string {
	if scratch == goapi.MetaPath {
		return "metav1"
	}
	found := placeholderPattern.FindAllString(scratch, -1)
	if len(found) == 0 {
		return ""
	}
	var name string
	if sort, index := parsePlaceholder(found[len(found)-1]); sort == groupSort {
		name = naming.Package(n.groups[index].goName)
	} else {
		name = n.alias(n.versions[index])
	}
	if path.Base(scratch) == "fake" {
		return "fake" + name
	}
	tree, _, _ := strings.Cut(scratch, found[0])
	role := path.Base(tree)
	return name + map[string]string{"typed": "client", "listers": "listers", "informers": "informers", "applyconfiguration": "apply"}[role]
}

// packageName fills in the name of a version's or a group's package.
func (n *names) packageName(text string) string {
	return fill(text, func(_ string, sort rune, index int) string {
		if sort == groupSort {
			return naming.Package(n.groups[index].goName)
		}
		return n.versions[index].Name
	})
}

// filePath returns the output path of a generated file. A kind's file gets a suffix: the generators'
// own names would make the kind Test a test file, and let the kind Interface overwrite interface.go.
func (n *names) filePath(scratch string) string {
	dir, name := path.Split(scratch)
	if found := placeholderPattern.FindString(name); found != "" {
		tree, _, _ := strings.Cut(dir, "/")
		name = map[string]string{"clientset": "client.go", "listers": "lister.go", "informers": "informer.go"}[tree]
		if sort, index := parsePlaceholder(found); sort == kindSort {
			name = n.kinds[index].FileStem + "_" + name
		}
	}
	return path.Join(Folder, n.folder(dir), name)
}

// This program is Helm's engine. It takes the steps of helm template, with Helm's own code. It has no
// cluster, so lookup finds nothing, and DNS is off. Package engine compiles it with ../protocol.go.
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	"helm.sh/helm/v4/pkg/ignore"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
)

func main() {
	Serve(func(given setup, asked request) (answer response) {
		var err error
		if len(asked.Paths) > 0 {
			answer.IsIgnored, err = ignored(asked.Rules, asked.Paths)
		} else {
			err = render(given, asked, &answer)
		}
		if err != nil {
			answer.Error = err.Error()
		}
		return answer
	})
}

func ignored(text []byte, paths []string) ([]bool, error) {
	rules, err := ignore.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	rules.AddDefaults()
	var isIgnored []bool
	for _, name := range paths {
		// The rules ask of a FileInfo only whether it is a folder's, which this one tells by the slash.
		header := zip.FileHeader{Name: name}
		isIgnored = append(isIgnored, rules.Ignore(path.Clean(name), header.FileInfo()))
	}
	return isIgnored, nil
}

func render(given setup, asked request, answer *response) error {
	values, err := mergeValues(given.Values, asked.Switches, answer)
	if err != nil {
		return err
	}
	top, declared, err := load(given.Files)
	if err != nil {
		return err
	}
	if err := chartutil.ProcessDependencies(top, values); err != nil {
		return err
	}
	cluster, err := capabilities(given.Kubernetes, given.APIVersions)
	if err != nil {
		return err
	}
	if wanted := top.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, cluster.KubeVersion.String()) {
		answer.Warning = fmt.Sprintf("the chart asks for Kubernetes %s, and is rendered for %s", wanted, cluster.KubeVersion.String())
	}
	release := common.ReleaseOptions{Name: "release-name", Namespace: "default", Revision: 1, IsInstall: true}
	// values.schema.json may ask for values that no CRD needs, and may refer to URLs.
	const skipSchema = true
	scope, err := commonutil.ToRenderValuesWithSchemaValidation(top, values, release, cluster, skipSchema)
	if err != nil {
		return err
	}
	merged, _ := scope.Table("Values")
	answer.Charts = describe(top, "", merged, declared, asked)
	files := map[string]int{}
	for _, c := range answer.Charts {
		for _, t := range c.Templates {
			files[t.Name] = t.File
		}
	}
	// Helm's errors do not always name the template that it was running, so each starts with a call of this.
	enter := func(dot any) string {
		root, _ := dot.(common.Values)
		if name, err := root.PathValue("Template.Name"); err == nil {
			answer.Failed = fmt.Sprint(name)
			// This is all that is left to read, if the process passes a limit.
			fmt.Fprintf(os.Stderr, "\x00%d\x00", files[answer.Failed])
		}
		return ""
	}
	texts, err := engine.Engine{CustomTemplateFuncs: template.FuncMap{"crdloomEnter": enter}}.RenderWithContext(context.Background(), top, scope)
	for _, c := range answer.Charts {
		for i, t := range c.Templates {
			if !t.IsPartial {
				c.Templates[i].Documents, c.Templates[i].Dropped = documents(texts[t.Name], given.AllObjects)
			}
		}
	}
	return err
}

// describe lists a chart and its subcharts. It also applies the request's changes to their templates.
func describe(c *chart.Chart, prefix string, values common.Values, declared map[int][]declaration, asked request) []loadedChart {
	own := loadedChart{File: indexOf(c.ModTime), Prefix: prefix, Flags: map[string]bool{}, Definitions: map[string][]byte{}}
	eachLeaf(values, "", func(key string, value any) {
		if flag, isFlag := value.(bool); isFlag {
			own.Flags[key] = flag
		}
	})
	for key, value := range values {
		if text, _ := json.Marshal(value); mayDefine(string(text)) {
			own.Definitions[key] = text
		}
	}
	installed := c.CRDObjects()
	for _, file := range c.Files {
		if slices.ContainsFunc(installed, func(crd chart.CRD) bool { return crd.File == file }) {
			own.CRDs = append(own.CRDs, indexOf(file.ModTime))
		} else {
			own.Others = append(own.Others, indexOf(file.ModTime))
		}
	}
	// Two aliases of one subchart share the slice and its files.
	c.Templates = slices.Clone(c.Templates)
	for i, original := range c.Templates {
		file, name := *original, path.Join(c.ChartFullPath(), original.Name)
		isPartial := strings.HasPrefix(path.Base(name), "_") || c.Metadata.Type == "library" || strings.HasSuffix(name, "NOTES.txt")
		own.Templates = append(own.Templates, loadedTemplate{Name: name, File: indexOf(file.ModTime), IsPartial: isPartial})
		if text, isEdited := asked.Edited[name]; isEdited {
			file.Data = text
		}
		if asked.Skipped[name] {
			file.Name = path.Join(path.Dir(file.Name), "_"+path.Base(file.Name))
		}
		file.Data, c.Templates[i] = append([]byte("{{crdloomEnter $}}"), file.Data...), &file
	}
	for _, d := range declared[own.File] {
		own.Dependencies = append(own.Dependencies, d.in(c, prefix))
	}
	all := []loadedChart{own}
	for _, sub := range c.Dependencies() {
		subValues, _ := values[sub.Name()].(map[string]any)
		all = append(all, describe(sub, prefix+escapeKey(sub.Name())+".", subValues, declared, asked)...)
	}
	return all
}

func documents(text string, allObjects bool) (kept, dropped []string) {
	split := releaseutil.SplitManifests(text)
	for i := range len(split) {
		document := split[fmt.Sprint("manifest-", i)]
		if !allObjects && !mayDefine(document) {
			continue
		}
		if strings.Contains(document, "helm.sh/hook") {
			// The caller reports YAML that does not parse.
			if hooks, others, err := releaseutil.SortManifests(map[string]string{"one": document}, nil, nil); err == nil && len(hooks)+len(others) == 0 {
				dropped = append(dropped, document)
				continue
			}
		}
		kept = append(kept, document)
	}
	return kept, dropped
}

// mayDefine is true of text with zeros too, since that may be a CRD in another encoding.
func mayDefine(text string) bool {
	return strings.Contains(text, "ResourceDefinition") || strings.Contains(text, "openAPIV3Schema") || strings.Contains(text, "\x00")
}

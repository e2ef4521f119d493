package main

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"
	"sigs.k8s.io/yaml"
)

// indexOf finds a file again. Helm renames files, but keeps their dates, so load dates each by its index.
func indexOf(modified time.Time) int { return int(modified.Unix()) }

// declaration is a dependency as Chart.yaml has it. Helm forgets those that are switched off.
type declaration struct {
	chart.Dependency
	isMissing bool
}

// load returns a chart, and the dependencies of each Chart.yaml in it.
func load(files []chartFile) (*chart.Chart, map[int][]declaration, error) {
	var buffered []*archive.BufferedFile
	placeholders := map[int]string{}
	for i, file := range files {
		// Helm refuses the placeholder that many checkouts have for a version, so it is hidden from the loader.
		var metadata chart.Metadata
		if path.Base(file.Path) == "Chart.yaml" && yaml.Unmarshal(file.Content, &metadata) == nil && versionOf(&metadata) == nil {
			placeholders[i], metadata.Version = metadata.Version, "0.0.0"
			file.Content, _ = yaml.Marshal(metadata)
		}
		buffered = append(buffered, &archive.BufferedFile{Name: file.Path, ModTime: time.Unix(int64(i), 0), Data: file.Content})
	}
	top, err := loader.LoadFiles(buffered)
	if err != nil {
		return nil, nil, err
	}
	declared := map[int][]declaration{}
	for charts := []*chart.Chart{top}; len(charts) > 0; charts = append(charts[1:], charts[0].Dependencies()...) {
		c := charts[0]
		// Helm takes the first subchart in a range, and has them in random order. Here the newest is first.
		slices.SortFunc(c.Dependencies(), func(a, b *chart.Chart) int { return a.ModTime.Compare(b.ModTime) })
		slices.SortStableFunc(c.Dependencies(), func(a, b *chart.Chart) int { return versionOf(b.Metadata).Compare(versionOf(a.Metadata)) })
		if version, isPlaceholder := placeholders[indexOf(c.ModTime)]; isPlaceholder {
			c.Metadata.Version = version
		}
		for _, d := range c.Metadata.Dependencies {
			isPresent := slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == d.Name })
			declared[indexOf(c.ModTime)] = append(declared[indexOf(c.ModTime)], declaration{*d, !isPresent})
		}
	}
	return top, declared, nil
}

func versionOf(metadata *chart.Metadata) *semver.Version {
	version, _ := semver.NewVersion(metadata.Version)
	return version
}

// in describes the dependency once Helm has processed its chart.
func (d declaration) in(c *chart.Chart, prefix string) dependency {
	isOn := slices.ContainsFunc(c.Metadata.Dependencies, func(kept *chart.Dependency) bool {
		return kept.Alias == d.Alias && (d.Alias != "" || kept.Name == d.Name)
	})
	described := dependency{Name: d.Name, Version: d.Version, Repository: d.Repository, IsMissing: d.isMissing, IsOff: !isOn}
	for condition := range strings.SplitSeq(strings.TrimSpace(d.Condition), ",") {
		if condition != "" {
			described.Keys = append(described.Keys, fromTop(prefix, condition))
		}
	}
	for _, tag := range d.Tags {
		described.Keys = append(described.Keys, "tags."+escapeKey(tag))
	}
	return described
}

func mergeValues(all []userValues, switches []string, answer *response) (map[string]any, error) {
	given := map[string]any{}
	for i, values := range all {
		var err error
		if values.IsFile {
			var loaded map[string]any
			loaded, err = loader.LoadValues(strings.NewReader(values.Text))
			given = loader.MergeMaps(given, loaded)
		} else {
			err = strvals.ParseInto(values.Text, given)
		}
		if err != nil {
			answer.BadValues = i + 1
			return nil, err
		}
	}
	answer.Given = map[string]bool{}
	eachLeaf(given, "", func(key string, value any) { answer.Given[key] = value == false })
	switched := map[string]any{}
	for _, setting := range switches {
		if err := strvals.ParseJSON(setting, switched); err != nil {
			return nil, err
		}
	}
	return loader.MergeMaps(switched, given), nil
}

func eachLeaf(values map[string]any, prefix string, visit func(key string, value any)) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if table, isTable := values[key].(map[string]any); isTable {
			eachLeaf(table, prefix+escapeKey(key)+".", visit)
		} else {
			visit(prefix+escapeKey(key), values[key])
		}
	}
}

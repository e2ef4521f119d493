package setup

import (
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// Target is what a migration needs of the config. Paths start from the config's folder.
type Target struct {
	Output                   string
	Options                  []config.Key
	Inputs, Include, Exclude []string
	// GroupFolders are by group. Facts is the file of a Crossplane provider's facts, if any.
	GroupFolders map[string]string
	Facts        string
}

const heading = `# gen run generates every target below. Paths are relative to this file.
# To follow a new release of an API, replace its CRDs and run gen run.
version: %d
`

// Config returns a config's text with a target in it. content is nil if there is no config yet.
// existing is the index of the target that has this output, or -1.
func Config(content []byte, current *config.Config, existing int, target Target) ([]byte, error) {
	if content == nil {
		content = fmt.Appendf(nil, heading, config.Version)
	}
	decoded, err := yamltree.DecodeText(content)
	if err != nil {
		return nil, err
	}
	d := &document{text: string(decoded)}
	if err := yaml.Unmarshal(decoded, &d.root); err != nil {
		return nil, err
	}
	root := d.root.Content[0]
	own := config.Selection{}
	if existing >= 0 {
		own = current.Targets[existing].Destination().Selection
	}
	// The file's own lists are the target's only where nothing else goes by them.
	isAlone := existing >= 0 && len(current.Targets) == 1 || len(current.Targets) == 0 && current.Inputs == nil
	lists := []struct {
		key         string
		added       []string
		own, shared []config.Text
	}{
		{"inputs", target.Inputs, own.Inputs, current.Inputs},
		{"include", target.Include, own.Include, current.Include},
		{"exclude", target.Exclude, own.Exclude, current.Exclude},
	}
	for _, list := range lists {
		if isAlone && list.own == nil && len(list.added) > 0 {
			addAll(child(root, list.key, yaml.SequenceNode), list.added)
		}
	}
	keys := targetKeys(root, existing, target)
	for _, list := range lists {
		switch {
		case isAlone && list.own == nil:
		case existing < 0 && len(list.added)+len(list.shared) > 0, list.own != nil:
			addAll(child(keys, list.key, yaml.SequenceNode), list.added)
		case slices.ContainsFunc(list.added, func(value string) bool { return !slices.Contains(config.Values(list.shared), value) }):
			addAll(child(keys, list.key, yaml.SequenceNode), append(config.Values(list.shared), list.added...))
		}
	}
	for _, group := range slices.Sorted(maps.Keys(target.GroupFolders)) {
		groups := child(root, "groups", yaml.SequenceNode)
		groups.Content = append(groups.Content, &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{text("name"), text(group), text("folder"), text(target.GroupFolders[group])}})
	}
	if target.Facts != "" {
		child(child(root, "crossplane", yaml.MappingNode), "facts", yaml.ScalarNode).Value = target.Facts
	}
	changed, err := d.encode()
	if string(changed) == d.text {
		return content, err
	}
	return changed, err
}

// targetKeys returns the mapping below the target's "types", with its options set.
func targetKeys(root *yaml.Node, existing int, target Target) *yaml.Node {
	targets := child(root, "targets", yaml.SequenceNode)
	if existing < 0 {
		existing, targets.Content = len(targets.Content), append(targets.Content, &yaml.Node{Kind: yaml.MappingNode})
		child(child(targets.Content[existing], "types", yaml.MappingNode), "output", yaml.ScalarNode).SetString(target.Output)
	}
	keys := child(targets.Content[existing], "types", yaml.MappingNode)
	for _, option := range target.Options {
		value := child(keys, option.Name, yaml.ScalarNode)
		if option.IsSwitch {
			value.Tag, value.Value = "!!bool", option.Value
		} else {
			value.SetString(option.Value)
		}
	}
	return keys
}

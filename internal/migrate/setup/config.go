package setup

import (
	"cmp"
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
	// Sources replace the config's records that have the same position, or are added.
	Sources []config.Source
	// Stale are patterns and groups that no longer match a kind.
	Stale []string
}

const heading = `# gen run generates every target below. Paths are relative to this file.
# To add a kind, run gen migrate --include KIND. To follow a new release, run gen migrate --to VERSION.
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
	lists := listsOf(current, existing, target)
	for _, list := range lists {
		if list.isAtTop && len(list.added) > 0 {
			addAll(child(root, list.key, yaml.SequenceNode), list.added)
		}
	}
	keys := targetKeys(root, existing, target)
	for _, list := range lists {
		switch {
		case list.isAtTop:
		case existing < 0 && len(list.added)+len(list.shared) > 0, list.own != nil:
			addAll(child(keys, list.key, yaml.SequenceNode), list.added)
		case !hasAll(list.shared, list.added):
			addAll(child(keys, list.key, yaml.SequenceNode), append(config.Values(list.shared), list.added...))
		}
	}
	hasOwnInputs := func(other config.Target) bool { return other.Destination().Inputs != nil }
	d.removeStale(root, keys, len(current.Targets) == 1 || !slices.ContainsFunc(current.Targets, hasOwnInputs), target.Stale)
	for _, source := range target.Sources {
		d.record(child(root, "sources", yaml.SequenceNode), current.Sources, source)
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

// list is one of inputs, include and exclude, as the target has it and as the top of the file does.
type list struct {
	key         string
	added       []string
	own, shared []config.Text
	// isAtTop says that the additions go to the top of the file.
	isAtTop bool
}

func listsOf(current *config.Config, existing int, target Target) []list {
	own := config.Selection{}
	if existing >= 0 {
		own = current.Targets[existing].Destination().Selection
	}
	isAlone := existing >= 0 && len(current.Targets) == 1 || len(current.Targets) == 0 && current.Inputs == nil
	// Targets that share all their inputs, as types and docs often do, also share a kind that is added.
	sharesInputs := existing >= 0 && own.Inputs == nil && hasAll(current.Inputs, target.Inputs)
	newList := func(key string, added []string, of func(config.Selection) []config.Text) list {
		servesOtherInputs := slices.ContainsFunc(current.Targets, func(other config.Target) bool {
			return other.Destination().Inputs != nil && of(other.Destination().Selection) == nil
		})
		return list{key, added, of(own), of(current.Selection), of(own) == nil && (isAlone || sharesInputs && !servesOtherInputs)}
	}
	return []list{
		newList("inputs", target.Inputs, func(s config.Selection) []config.Text { return s.Inputs }),
		newList("include", target.Include, func(s config.Selection) []config.Text { return s.Include }),
		newList("exclude", target.Exclude, func(s config.Selection) []config.Text { return s.Exclude }),
	}
}

func hasAll(texts []config.Text, values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(config.Values(texts), value) })
}

// removeStale leaves alone what other targets may still need.
func (d *document) removeStale(root, keys *yaml.Node, hasOneSetOfInputs bool, stale []string) {
	isStale := func(item *yaml.Node) bool {
		return slices.Contains(stale, cmp.Or(item.Value, yamltree.Text(item, "name")))
	}
	for _, key := range []string{"include", "exclude"} {
		d.removeAll(cmp.Or(yamltree.Get(keys, key), yamltree.Get(root, key)), isStale)
	}
	if hasOneSetOfInputs {
		d.removeAll(yamltree.Get(root, "groups"), isStale)
	}
}

// record makes an item of the list of sources say what a source says.
func (d *document) record(list *yaml.Node, current []config.Source, source config.Source) {
	i := slices.IndexFunc(current, func(known config.Source) bool { return known.Pos == source.Pos })
	if i < 0 {
		i, list.Content = len(list.Content), append(list.Content, &yaml.Node{Kind: yaml.MappingNode})
	}
	item := list.Content[i]
	scalar := func(key, value string) {
		if value == "" {
			d.removeKey(item, key)
		} else {
			d.set(child(item, key, yaml.ScalarNode), value)
		}
	}
	sequence := func(key string, values []string) {
		if len(values) == 0 {
			d.removeKey(item, key)
			return
		}
		d.removeAll(child(item, key, yaml.SequenceNode), func(known *yaml.Node) bool { return !slices.Contains(values, known.Value) })
		addAll(child(item, key, yaml.SequenceNode), values)
	}
	scalar("module", source.Module)
	scalar("version", source.Version)
	scalar("replacedBy", source.ReplacedBy)
	sequence("packages", source.Packages)
	scalar("output", source.Output)
	sequence("inputs", source.Inputs)
	scalar("copies", source.Copies)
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

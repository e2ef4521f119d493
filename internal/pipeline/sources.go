package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/helm"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema/load"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// crdFiles finds the files that hold a selection's CRDs.
func (p *Project) crdFiles(ctx context.Context, selection config.Selection) []source.File {
	return p.resolveOnce(ctx, selection.Inputs, readingKey(selection), func() source.Options { return p.crdOptions(selection) })
}

// objectFiles finds the files of the objects that an option names, such as examples.
// selection is that of the CRDs, since one stream may hold both.
func (p *Project) objectFiles(ctx context.Context, inputs []config.Text, selection config.Selection) []source.File {
	if slices.Contains(config.Values(inputs), "-") {
		return p.crdFiles(ctx, withInputs(selection, inputs))
	}
	return p.resolveOnce(ctx, inputs, "objects "+readingKey(config.Selection{Inputs: inputs}), func() source.Options {
		options := p.sourceOptions(inputs)
		options.PlainObjects = true
		return options
	})
}

func withInputs(selection config.Selection, inputs []config.Text) config.Selection {
	selection.Inputs = inputs
	return selection
}

// isInConfig reports whether the paths among some inputs start from the config's folder.
func isInConfig(inputs []config.Text) bool { return len(inputs) > 0 && inputs[0].Pos.File != "" }

// readingKey is the same for selections that read the same files.
func readingKey(s config.Selection) string {
	return fmt.Sprint(isInConfig(s.Inputs) && s.Inputs[0].Value != "-", listKey(s.Inputs, s.ExcludePaths, s.HelmValues, s.HelmSet), s.Kubernetes)
}

func listKey(lists ...[]config.Text) string {
	key := ""
	for _, list := range lists {
		key += fmt.Sprintf("%q", config.Values(list))
	}
	return key
}

func (p *Project) resolveOnce(ctx context.Context, inputs []config.Text, key string, options func() source.Options) []source.File {
	if files, isKnown := p.resolved[key]; isKnown || len(inputs) == 0 {
		return files
	}
	values := config.Values(inputs)
	if i := slices.Index(values, "-"); i >= 0 {
		if p.readStdin {
			p.diags.Errorf(inputs[i].Pos, "standard input can be read only once, but \"-\" is in two lists of inputs")
			return nil
		}
		p.readStdin = true
	}
	var problems diag.List
	p.resolved[key] = source.Resolve(ctx, values, options(), &problems)
	p.diags.Add(problems.Sorted()...)
	if problems.HasErrors() && slices.ContainsFunc(p.resolved[key], func(file source.File) bool { return file.Found }) {
		p.diags.Notef(diag.Position{}, load.ExcludeAdvice)
	}
	return p.resolved[key]
}

func (p *Project) sourceOptions(inputs []config.Text) source.Options {
	options := source.Options{
		Stdin: p.options.Stdin, CacheDir: cacheDir(), Lock: p.lock,
		Update: p.options.Update, RenderAnew: p.options.NoCache, Progress: p.options.Progress,
	}
	if isInConfig(inputs) {
		options.BaseDir = p.Config.Dir
	}
	return options
}

// crdOptions say how to read the inputs of a selection.
func (p *Project) crdOptions(selection config.Selection) source.Options {
	options := p.sourceOptions(selection.Inputs)
	options.ExcludePaths, options.UsedExcludePaths = config.Values(selection.ExcludePaths), p.usedExcludePaths
	for _, file := range selection.HelmValues {
		name := file.Value
		if file.Pos.File != "" {
			name = p.Config.Path(name)
		}
		content, err := os.ReadFile(name)
		if err == nil {
			content, err = yamltree.DecodeText(content)
		}
		if err != nil {
			p.diags.Errorf(file.Pos, "the Helm values in %s cannot be read: %v", name, err)
		}
		options.Helm.Values = append(options.Helm.Values, helm.Values{Text: string(content), File: name, At: file.Pos})
	}
	for _, setting := range selection.HelmSet {
		options.Helm.Values = append(options.Helm.Values, helm.Values{Text: setting.Value, At: setting.Pos})
	}
	if release, ok := skew.ParseRelease(selection.Kubernetes); ok {
		options.Helm.Kubernetes = "v" + release.String() + ".0"
	}
	return options
}

// CommandFor returns the user's command with one input in the place of some
// others, or else what to write in the config.
func (p *Project) CommandFor(input string, replaced map[string]bool) string {
	var words []string
	isPlaced := false
	for _, arg := range p.options.Args {
		arg = source.Redact(arg)
		// A flag's value may happen to equal an input.
		isOutput := len(words) > 0 && slices.Contains([]string{"-o", "--output"}, words[len(words)-1])
		if !replaced[arg] || isOutput {
			words = append(words, shellWord(arg))
		} else if !isPlaced {
			words, isPlaced = append(words, shellWord(input)), true
		}
	}
	if isPlaced {
		return "gen " + strings.Join(words, " ")
	}
	if relative, err := filepath.Rel(p.Config.Dir, input); err == nil && source.IsLocal(input) && !filepath.IsAbs(input) && !strings.Contains(input, "//") {
		input = filepath.ToSlash(relative)
	}
	return fmt.Sprintf("inputs: [%q]", input)
}

func shellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

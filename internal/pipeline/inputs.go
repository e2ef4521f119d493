package pipeline

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/helm"
	"github.com/crdloom/crdloom/internal/input/source"
)

func (s *session) sourceOptions(inputs []config.Text) source.Options {
	options := source.Options{Stdin: s.options.Stdin, CacheDir: cacheDir(), Lock: s.lock, Update: s.options.Update, RenderAnew: s.options.NoCache, Progress: s.options.Progress}
	if len(inputs) > 0 && inputs[0].Pos.File != "" {
		options.BaseDir = s.config.Dir
	}
	return options
}

// crdOptions say how to read the inputs of a selection.
func (s *session) crdOptions(selection config.Selection) source.Options {
	options := s.sourceOptions(selection.Inputs)
	options.ExcludePaths = config.Values(selection.ExcludePaths)
	for _, file := range selection.HelmValues {
		name := file.Value
		if file.Pos.File != "" {
			name = s.config.Path(name)
		}
		var values helm.Values
		content, err := os.ReadFile(name)
		if err == nil {
			values, err = helm.ParseValues(content)
		}
		if err != nil {
			s.diags.Errorf(file.Pos, "the Helm values in %s cannot be read: %v", name, err)
		}
		options.Helm = helm.Merge(options.Helm, values)
	}
	for _, setting := range selection.HelmSet {
		values, err := helm.ParseSetting(setting.Value)
		if err != nil {
			s.diags.Errorf(setting.Pos, "the Helm value %q cannot be read: %v", setting.Value, err)
		}
		options.Helm = helm.Merge(options.Helm, values)
	}
	return options
}

// readingKey is the same for selections that read the same files.
func readingKey(selection config.Selection) string {
	return listKey(selection.Inputs, selection.ExcludePaths, selection.HelmValues, selection.HelmSet)
}

// resolveSelection finds the files that hold a selection's CRDs.
func (s *session) resolveSelection(ctx context.Context, selection config.Selection) []source.File {
	return s.resolveOnce(ctx, selection.Inputs, readingKey(selection), func() source.Options { return s.crdOptions(selection) })
}

// resolveLocked finds the files that a selection had when the lock was written.
func (s *session) resolveLocked(ctx context.Context, selection config.Selection) []source.File {
	return source.ResolveLocked(ctx, config.Values(selection.Inputs), s.crdOptions(selection), s.diags)
}

// resolveOthers finds the files of the CRDs that an option names, such as those of an older release.
func (s *session) resolveOthers(ctx context.Context, inputs []string) []source.File {
	selection := s.selection()
	selection.Inputs = s.fromOption(inputs)
	return s.resolveSelection(ctx, selection)
}

// resolveObjects finds the files of the objects that an option names, such as examples.
func (s *session) resolveObjects(ctx context.Context, inputs []string) []source.File {
	// One stream may hold both the CRDs and the objects.
	if slices.Contains(inputs, "-") {
		return s.resolveOthers(ctx, inputs)
	}
	texts := s.fromOption(inputs)
	return s.resolveOnce(ctx, texts, fmt.Sprintf("objects %q", inputs), func() source.Options {
		options := s.sourceOptions(texts)
		options.PlainObjects = true
		return options
	})
}

// ResolveObjects returns the files of the objects that an option names. A plan
// must list such inputs, or a change to them would go unnoticed.
func (j *Job) ResolveObjects(ctx context.Context, inputs []string) []source.File {
	if j.session != nil {
		return j.session.resolveObjects(ctx, inputs)
	}
	return source.Resolve(ctx, inputs, source.Options{PlainObjects: true}, j.Diags)
}

// fromOption marks inputs as the config's, if its targets are run.
func (s *session) fromOption(inputs []string) []config.Text {
	texts := config.Texts(inputs)
	if s.runsConfigTargets {
		for i := range texts {
			texts[i].Pos = s.config.Pos
		}
	}
	return texts
}

func (s *session) resolveOnce(ctx context.Context, inputs []config.Text, key string, options func() source.Options) []source.File {
	key = s.sourceOptions(inputs).BaseDir + key
	if files, known := s.files[key]; known || len(inputs) == 0 {
		return files
	}
	values := config.Values(inputs)
	if i := slices.Index(values, "-"); i >= 0 {
		if s.readStdin {
			s.diags.Errorf(inputs[i].Pos, "standard input can be read only once, but \"-\" is in two lists of inputs")
			return nil
		}
		s.readStdin = true
	}
	var problems diag.List
	s.files[key] = source.Resolve(ctx, values, options(), &problems)
	s.diags.Add(problems.Sorted()...)
	if problems.HasErrors() && slices.ContainsFunc(s.files[key], func(file source.File) bool { return file.Found }) {
		s.diags.Notef(diag.Position{}, excludeAdvice)
	}
	return s.files[key]
}

package config

import (
	"cmp"
	"io"

	"github.com/crdloom/crdloom/internal/diag"
)

// Options say which CRDs to read, and how. Every command takes them.
type Options struct {
	// Inputs are files, folders, globs, URLs, archives, git repositories, Go
	// modules, charts, OCI packages, clusters, or "-" for Stdin.
	Inputs  []string
	Include []string `flag:"include,PATTERN" commas:"true" doc:"Take only the groups, versions and kinds that match."`
	Exclude []string `flag:"exclude,PATTERN" commas:"true" doc:"Leave out the groups, versions and kinds that match."`

	ExcludePaths []string `flag:"exclude-path,GLOB" doc:"Leave out the files and folders of the inputs that match."`
	HelmValues   []string `flag:"helm-values,FILE" doc:"Render charts with the values in this file."`
	HelmSet      []string `flag:"helm-set,KEY=VALUE" doc:"Render charts with this value, as helm's --set takes it."`

	// Config is the path of a crdloom.yaml, if any. It supplies those of the lists
	// above that are empty, and crdloom.lock is kept beside it.
	Config string

	// Update accepts remote inputs whose content differs from the lock's.
	Update  bool
	NoCache bool `flag:"no-cache" doc:"Generate everything anew, and remember nothing of it."`
	// OmitUnchanged leaves File.Content nil where an earlier run has generated the
	// same. That halves the time of a rerun, for callers that only Write or Check.
	OmitUnchanged bool
	// HoldLock holds the lock from the first read until Result.Write or Result.Check
	// returns; the caller must call one of them.
	HoldLock bool
	// Stdin is what the input "-" reads. The default is the process's own.
	Stdin io.Reader
	// Progress, if set, is told from any goroutine how far a stage has come.
	Progress func(stage string, done, total int)
	// Args are the arguments of the gen command, for messages that suggest another command.
	Args []string
}

// Selection says which kinds to generate. Each list that a target gives
// replaces the file's own.
type Selection struct {
	Inputs  []Text `yaml:"inputs" doc:"Where the CRDs are: files, folders, globs, URLs, archives, git repositories, Go modules, charts, OCI packages or a cluster."`
	Include []Text `yaml:"include" doc:"Generate only the groups, versions and kinds that match one of these patterns."`
	Exclude []Text `yaml:"exclude" doc:"Leave out the groups, versions and kinds that match one of these patterns."`

	ExcludePaths []Text `yaml:"excludePaths" doc:"Leave out the files and folders of the inputs that match one of these globs."`
	HelmValues   []Text `yaml:"helmValues" doc:"Files of values with which charts are rendered."`
	HelmSet      []Text `yaml:"helmSet" doc:"Values with which charts are rendered, each as helm's --set takes it. They override those in helmValues."`

	// Kubernetes is the release for which charts are rendered. It is a types target's option, and no key of its own.
	Kubernetes string `yaml:"-"`
}

// Selection returns the lists that the caller gave.
func (o Options) Selection() Selection {
	return Selection{
		Inputs: Texts(o.Inputs), Include: Texts(o.Include), Exclude: Texts(o.Exclude),
		ExcludePaths: Texts(o.ExcludePaths), HelmValues: Texts(o.HelmValues), HelmSet: Texts(o.HelmSet),
	}
}

// Or fills the lists that are not given from another Selection. An empty list counts as given.
func (s Selection) Or(fallback Selection) Selection {
	or := func(own, fallback []Text) []Text {
		if own == nil {
			return fallback
		}
		return own
	}
	return Selection{
		or(s.Inputs, fallback.Inputs), or(s.Include, fallback.Include), or(s.Exclude, fallback.Exclude),
		or(s.ExcludePaths, fallback.ExcludePaths), or(s.HelmValues, fallback.HelmValues), or(s.HelmSet, fallback.HelmSet),
		cmp.Or(s.Kubernetes, fallback.Kubernetes),
	}
}

func checkInputs(inputs []Text, diags *diag.List) {
	for _, input := range inputs {
		if input.Value == "" {
			diags.Errorf(input.Pos, "an input is empty; for the config's own folder, write \".\"")
		}
	}
}

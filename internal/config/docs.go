package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Docs are the options of gen docs.
type Docs struct {
	// Dir is the output folder.
	Dir string

	Format   string   `flag:"format" yaml:"format" enum:"html,markdown" doc:"The format of the pages."`
	Examples []string `flag:"examples,PATH" yaml:"examples" doc:"Your own manifests, to show in place of made-up ones."`
	History  History  `flag:"history,LABEL=INPUT" yaml:"history" doc:"Earlier releases, oldest first. The pages then say when each field came, and what each release changed."`
	Release  string   `flag:"release,LABEL" yaml:"release" doc:"What a history calls the release that the pages describe. The default is latest."`

	// Types says how fields are spelled in Go, and Provider how in Terraform.
	// The defaults come from the config's targets, if it has such.
	Types    *Types
	Provider string `flag:"provider,NAME" doc:"The name of the Terraform provider. The default is k8s."`
}

// DefaultRelease is the label of the current release, where it is given none.
const DefaultRelease = "latest"

// History lists earlier releases, oldest first.
type History []Release

// Release is the CRDs as they once were.
type Release struct {
	// Pos is where the config names the release.
	Pos    diag.Position `yaml:"-"`
	Label  string        `yaml:"release" required:"true" doc:"What the pages call the release, such as v1.2."`
	Inputs []string      `yaml:"inputs" required:"true" doc:"Where the CRDs of the release are."`
}

// Set takes LABEL=INPUT from the command line. A label that comes again gets another input.
func (h *History) Set(text string) error {
	label, input, _ := strings.Cut(text, "=")
	// A URL may have an equals sign of its own, as in ?ref=v1.2.
	if label == "" || input == "" || strings.Contains(label, "://") {
		return errors.New("write a label, an equals sign and an input, as in v1.2=old-crds/")
	}
	i := slices.IndexFunc(*h, func(release Release) bool { return release.Label == label })
	if i < 0 {
		i, *h = len(*h), append(*h, Release{Label: label})
	}
	(*h)[i].Inputs = append((*h)[i].Inputs, input)
	return nil
}

// CheckHistory reports what is wrong with the releases. target is where the config has these options.
func (d Docs) CheckHistory(target diag.Position, diags *diag.List) {
	if len(d.History) == 0 && d.Release != "" {
		diags.Errorf(target, "the release %s has nothing to be compared with; name earlier ones with --history, or under history in the config", d.Release)
	}
	taken := map[string]bool{cmp.Or(d.Release, DefaultRelease): true}
	for _, release := range d.History {
		switch {
		case strings.TrimSpace(release.Label) == "":
			diags.Errorf(release.Pos, "a release of the history has no label")
		case taken[release.Label]:
			diags.Errorf(release.Pos, "two releases are called %s; the history lists only earlier releases, each once", release.Label)
		case len(release.Inputs) == 0:
			diags.Errorf(release.Pos, "the release %s has no inputs", release.Label)
		}
		taken[release.Label] = true
	}
}

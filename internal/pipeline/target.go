package pipeline

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
)

// target is one output, from the caller or the config.
type target struct {
	config.Target
	// pos is that of its output key, if the config has it.
	pos       diag.Position
	selection config.Selection
}

func (s *session) configTargets() []target {
	var targets []target
	for _, entry := range s.config.Targets {
		destination := entry.Destination()
		targets = append(targets, target{Target: entry, pos: destination.Output.Pos, selection: s.selection(destination.Selection)})
	}
	return targets
}

// nearestTargets returns the options of the config's types and terraform targets
// that best fit a selection: with the same kinds, else the same inputs, else any.
func (s *session) nearestTargets(selection config.Selection) (types config.Types, terraform config.Terraform) {
	distance := func(t target) int {
		switch own := t.selection; {
		case listKey(own.Inputs) != listKey(selection.Inputs):
			return 2
		case listKey(own.Include, own.Exclude) != listKey(selection.Include, selection.Exclude):
			return 1
		default:
			return 0
		}
	}
	targets := s.configTargets()
	slices.SortStableFunc(targets, func(a, b target) int { return distance(a) - distance(b) })
	for _, t := range slices.Backward(targets) {
		if t.Types != nil {
			types = t.Types.Options
		} else if t.Terraform != nil {
			terraform = t.Terraform.Options
		}
	}
	return types, terraform
}

// withDefaults checks each option that has a list of choices, and gives an empty one the first.
func withDefaults[Options any](s *session, options Options) Options {
	for _, setting := range config.Settings(&options) {
		switch value := setting.String(); {
		case setting.Choices == nil:
		case value == "":
			_ = setting.Set(setting.Choices[0]) // Any text is a string.
		case !slices.Contains(setting.Choices, value):
			s.diags.Errorf(diag.Position{}, "--%s is %q; it must be one of %s", setting.Flag, value, strings.Join(setting.Choices, ", "))
		}
	}
	return options
}

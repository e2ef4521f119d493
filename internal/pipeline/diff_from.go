package pipeline

import (
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// Earlier is a target as it was before a run changed its CRDs, its patterns, its names file and a provider's facts.
type Earlier struct {
	Files  []load.File
	Filter schema.Filter
	Names  []byte
	Facts  []byte
}

// DiffFrom gives the report of gen diff for one of the config's targets, which GenerateFrom has made from files.
func (p *Project) DiffFrom(index int, earlier Earlier, files []load.File) Report {
	t := p.configTargets()[index]
	older := p.inputsFrom(nil, func() []load.File { return earlier.Files }, config.Selection{
		Include: config.Texts(earlier.Filter.Include), Exclude: config.Texts(earlier.Filter.Exclude),
	})
	older.earlierNames, older.earlierFacts = earlier.Names, earlier.Facts
	// Generating has given the warnings already.
	loud := p.diags
	p.diags = new(diag.List)
	defer func() {
		loud.Add(p.diags.Errors()...)
		p.diags = loud
	}()
	options, compared := p.diffOptions(config.Diff{}), p.compare(t, older, p.parsedInputs(t, files), p.describedOptions(t))
	if compared == nil {
		return Report{}
	}
	return p.verdict([]*comparison{compared}, options)
}

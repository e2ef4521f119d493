package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/compare/validate"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// comparison is what gen diff has found for one target, before it has looked at the user's own files.
type comparison struct {
	*diff.Report
	older, newer diff.Side
	config       *config.Config
	options      GoOptions
	target       target
}

// diffOptions lays the flags over the config's options.
func (p *Project) diffOptions(given config.Diff) config.Diff {
	options := config.WithDefaults(config.Overlay(p.Config.Diff, given), p.diags)
	options.Old, options.Types, options.Accept = given.Old, given.Types, slices.Concat(p.Config.Diff.Accept, given.Accept)
	for _, entry := range options.Accept {
		entry.Check(p.diags)
	}
	return options
}

// findOwnBreaks adds what breaks in the user's Go, and in the objects that the flag or else the config names.
func (p *Project) findOwnBreaks(ctx context.Context, all []*comparison, flag []string) {
	for _, c := range all {
		lines, isChecked := p.brokenCallers(ctx, c.older, c.newer, c.config, c.options)
		c.HasUncheckedGo = !isChecked && c.options.Dir != ""
		if isChecked {
			c.Lines = []diff.Line{}
		}
		for _, line := range lines {
			c.Lines = append(c.Lines, diff.Line{File: line.Position.File, Line: line.Position.Line, Column: line.Position.Column, Message: line.Message})
		}
	}
	objects := config.Texts(flag)
	if len(objects) == 0 {
		objects = textsAt(p.Config.Pos, p.Config.Diff.Objects)
	}
	if len(objects) > 0 {
		p.findAffected(ctx, all, objects)
	}
}

func (p *Project) findAffected(ctx context.Context, all []*comparison, objects []config.Text) {
	files := p.manifestFiles(ctx, objects, all[0].target.selection, func() (kinds []*schema.Kind) {
		for _, c := range all {
			kinds = slices.AppendSeq(kinds, c.older.API.Kinds())
		}
		return kinds
	})
	if p.stopped(ctx) {
		return
	}
	said, checked := make([]diag.List, len(all)), 0
	for i, c := range all {
		effects, count := validate.Affected(files, c.older.API, c.newer.API, &said[i])
		c.Affected, c.CheckedObjects = append([]validate.Effect{}, effects...), count
		checked += count
	}
	for i, c := range all {
		// Of several targets, one may well have no objects, and each skips those of the others.
		for _, d := range said[i].Sorted() {
			if checked == 0 && i == 0 || c.CheckedObjects > 0 && (len(all) == 1 || d.Severity != diag.Note) {
				p.diags.Add(d)
			}
		}
	}
}

// verdict joins the reports, less the breaks that the options accept.
func (p *Project) verdict(all []*comparison, options config.Diff) (report Report) {
	isUsed := make([]bool, len(options.Accept))
	for _, c := range all {
		c.Decide(options, isUsed)
		heading := ""
		// Reports in JSON follow each other as a stream.
		if len(all) > 1 && options.Format != "json" {
			heading = c.target.Dir()
		}
		report.Add(Report{Content: c.Render(options.Format), Failed: c.Breaking}, heading)
	}
	for i, entry := range options.Accept {
		if isUsed[i] {
			continue
		}
		advice, others := "correct the entry, or remove it once the bump is made", []string(nil)
		for _, c := range all {
			others = append(others, c.ChangesAt(entry)...)
		}
		slices.Sort(others)
		if len(others) > 0 {
			advice = "the changes there are " + strings.Join(slices.Compact(others), ", ")
		}
		p.diags.Warnf(entry.Pos, "the accepted break matches nothing: %s; %s", entry, advice)
	}
	return report
}

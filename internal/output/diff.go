package output

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/crdloom/crdloom/internal/parallel"
)

// A diff is there to show what sort of change it is; git shows the rest.
const (
	changedLines   = 24
	wholeFileLines = 4
	lineWidth      = 200
)

func (p *plan) addDiffs(changes []Change) {
	diffs := parallel.Map(changes, func(change Change) string {
		if change.Action == Added {
			return clip(change.content, "+", wholeFileLines)
		}
		old, err := p.root.ReadFile(change.Path)
		switch {
		case err != nil:
			return describe(p.shown(change.Path), err).Error() + "\n"
		case change.Action == Removed:
			return clip(old, "-", wholeFileLines)
		default:
			return shortDiff(old, change.content)
		}
	})
	for i := range changes {
		changes[i].Diff = diffs[i]
	}
}

// shortDiff returns the first lines of a unified diff, without its file names.
func shortDiff(before, after []byte) string {
	if bytes.Equal(bytes.ReplaceAll(before, []byte("\r\n"), []byte("\n")), after) {
		return "only the line ends differ; keep git from converting them, with \"* -text\" in the folder's .gitattributes\n"
	}
	unified := diff.Diff("old", before, "new", after)
	return clip(unified[max(bytes.Index(unified, []byte("@@")), 0):], "", changedLines)
}

func clip(text []byte, prefix string, limit int) string {
	var clipped strings.Builder
	count := 0
	for line := range bytes.Lines(text) {
		count++
		if count > limit {
			continue
		}
		shown := strings.TrimRight(string(line), "\r\n")
		if len(shown) > lineWidth {
			shown = strings.ToValidUTF8(shown[:lineWidth], "") + "..."
		}
		clipped.WriteString(prefix + shown + "\n")
	}
	if count > limit {
		fmt.Fprintf(&clipped, "... (%d lines in all)\n", count)
	}
	return clipped.String()
}

package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns `; did you mean "x"?` for the candidate nearest to word, or ""
// if none is near enough to be a slip. It never suggests word itself.
func Suggest(word string, candidates []string) string {
	best, bestDistance := "", 0
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		// Two letters that changed places count as two edits.
		isNear := distance <= max(2, len(word)/3) && distance < max(len(word), len(candidate))
		if isNear && candidate != word && (best == "" || distance < bestDistance || distance == bestDistance && candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

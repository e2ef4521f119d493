package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
)

// join puts one name before another, without stutter:
//
//	ServerTLS, TLSConfig        ServerTLSConfig
//	HealthProbes, Probe         HealthProbe
//	BGPCluster, BGPInstance     BGPClusterInstance
//	ResourceBinding, Resource   BindingResource
//
// It takes no word from the middle of a name, where it may be half of a term: KeyVault stays whole in CloudKeyVaultKey.
func join(first, second string) string {
	front, back := naming.WholeWords(first), naming.WholeWords(second)
	for i := range front {
		if startsWith(back, front[i:]) {
			front = front[:i]
			break
		}
	}
	if startsWith(front, back) {
		front = front[len(back):]
	}
	// The last word says what the thing is, so it stays.
	rest := back
	for len(rest) > 1 && len(rest[1]) > 1 && hasWord(front, rest[0]) {
		rest = rest[1:]
	}
	if len(rest) < len(back) && startsWith(rest, front[len(front)-1:]) {
		front = front[:len(front)-1]
	}
	return naming.Exported(strings.Join(front, "") + strings.Join(rest, ""))
}

func startsWith(words, start []string) bool {
	return len(start) <= len(words) && slices.EqualFunc(words[:len(start)], start, isSameWord)
}

func hasWord(words []string, word string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return isSameWord(word, other) })
}

// isSameWord ignores case and number.
func isSameWord(a, b string) bool { return a[0] == b[0] && strings.EqualFold(singular(a), singular(b)) }

// repeats counts the words of a name that it has already said.
func repeats(name string) (count int) {
	words := naming.WholeWords(name)
	for i, word := range words {
		if hasWord(words[:i], word) {
			count++
		}
	}
	return count
}

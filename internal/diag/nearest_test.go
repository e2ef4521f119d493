package diag

import "testing"

func TestSuggestNamesOnlySlips(t *testing.T) {
	keys := []string{"groups", "inputs", "reuseK8s", "ab"}
	for word, want := range map[string]string{
		"gruops":    `; did you mean "groups"?`,
		"INPUTS":    `; did you mean "inputs"?`,
		"reuse-k8s": `; did you mean "reuseK8s"?`,
		"banana":    "",
		"groups":    "",
		"xy":        "",
	} {
		if got := Suggest(word, keys); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

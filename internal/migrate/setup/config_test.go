package setup

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
)

func TestConfigKeepsWhatTheUserWrote(t *testing.T) {
	target := Target{Output: "api", Options: config.Types{Naming: "short", Clients: true}.Keys("."), Inputs: []string{"crds/b"}}
	const added = "  - types:\n      output: api\n      naming: short\n      clients: true\n      inputs:\n        - crds/b\n"
	const other = "version: 1\n\n# Ours.\ninputs: [a]\n\ntargets:\n  - docs: {output: site}\n"
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, c := range map[string]struct {
		before, want string
		existing     int
	}{
		"another target":       {other + "\n# End.\n", other + added + "\n# End.\n", -1},
		"no line end":          {strings.TrimSuffix(other, "\n"), other + added, -1},
		"saved on Windows":     {"\ufeff" + crlf(other), crlf(other + added), -1},
		"the file's own lists": {other + "exclude: [v1]\n", other + added + "      exclude: []\nexclude: [v1]\n", -1},
		"its only target": {
			"version: 1\ninputs:\n- a # First.\n\ntargets:\n- types:\n    output: api\n    naming: short\n",
			"version: 1\ninputs:\n- a # First.\n- crds/b\n\ntargets:\n- types:\n    output: api\n    naming: short\n    clients: true\n", 0,
		},
		"a list on one line, and a key that changes": {
			"# Ours.\nversion: 1\ninputs: [a]\ntargets:\n  - types: {output: api, naming: short, clients: false}\n",
			"# Ours.\nversion: 1\ninputs: [a, crds/b]\ntargets:\n  - types: {output: api, naming: short, clients: true}\n", 0,
		},
		"inputs that another target shares": {
			other + "  - types:\n      output: api\n",
			other + strings.Replace(added, "        - crds/b", "        - a\n        - crds/b", 1), 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			parse := func(text string) *config.Config {
				return config.Parse("crdloom.yaml", []byte(text), new(diag.List))
			}
			got, err := Config([]byte(c.before), parse(c.before), c.existing, target)
			if err != nil || string(got) != c.want {
				t.Fatalf("got %v and\n%s\nwant\n%s", err, got, c.want)
			}
			after := parse(c.want)
			if again, err := Config(got, after, len(after.Targets)-1, target); err != nil || string(again) != c.want {
				t.Errorf("a second run gives %v and\n%s", err, again)
			}
		})
	}
}

// Package seeded runs property tests the same way every time. Only tests import it.
package seeded

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries a property a number of times. The flags -rapid.seed and
// -rapid.checks of go test still win, for a longer search.
func Check(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		setting := flag.Lookup(name).Value
		if before := setting.String(); before == flag.Lookup(name).DefValue {
			if err := setting.Set(value); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = setting.Set(before) })
		}
	}
	rapid.Check(t, property)
}

package markers

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

// What controller-tools makes of the markers is tested in the test module.

func TestTextStaysOnOnePrintableLine(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("`\"\\ \n\r\t\x7f\u202e\ufeff\U000e0001a")))).Draw(t, "text")
		raw, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, written := range []string{quoted(text), word(text), printableJSON(raw)} {
			if strings.ContainsFunc(written, isUnprintable) || strings.HasSuffix(written, " ") {
				t.Fatalf("%q cannot end a comment", written)
			}
		}
		if read, err := strconv.Unquote(quoted(text)); err != nil || read != text {
			t.Fatalf("%s reads as %q: %v", quoted(text), read, err)
		}
		if read := decode([]byte(printableJSON(raw))); read != text {
			t.Fatalf("%s reads as %q", printableJSON(raw), read)
		}
	})
}

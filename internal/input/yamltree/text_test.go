package yamltree

import (
	"bytes"
	"testing"
)

func TestDecodeText(t *testing.T) {
	for content, want := range map[string]string{
		"":                      "",
		"\ufeff":                "",
		"\ufeffé\r\n":           "é\r\n",
		"\xff\xfe\xe9\x00":      "é",
		"\xfe\xff\x00\xe9":      "é",
		"caf\xe9":               "caf\xe9",
		"\ufeffcaf\xe9 au lait": "caf\xe9 au lait",
	} {
		if got, err := DecodeText([]byte(content)); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", content, got, err, want)
		}
	}
}

func TestPlainTextIsNotCopied(t *testing.T) {
	content := bytes.Repeat([]byte("name: é\n"), 100_000)
	if got, err := DecodeText(content); err != nil || len(got) != len(content) || &got[0] != &content[0] {
		t.Errorf("got a copy of %d bytes, %v", len(got), err)
	}
}

package yamltree

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// DecodeText returns UTF-8 without byte order marks, of which files that were
// joined with cat have several.
func DecodeText(content []byte) ([]byte, error) {
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		var err error
		if content, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(content); err != nil {
			return nil, err
		}
	}
	content = bytes.TrimLeft(content, byteOrderMark)
	if bytes.Contains(content, []byte(byteOrderMark)) {
		content = bytes.ReplaceAll(content, []byte("\n"+byteOrderMark), []byte("\n"))
	}
	return content, nil
}

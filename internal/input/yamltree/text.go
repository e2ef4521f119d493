package yamltree

import (
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText returns a file's content as UTF-8, without the byte order mark that
// it may start with. Invalid UTF-8 stays as it is, so that the parser can report
// its line. Callers must not change the result, which may be content itself.
func DecodeText(content []byte) ([]byte, error) {
	// Unlike transform.Bytes, transform.String does not copy text that needs no
	// change. That may be hundreds of megabytes, so the conversions copy nothing either.
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(content), len(content)))
	return unsafe.Slice(unsafe.StringData(text), len(text)), err
}

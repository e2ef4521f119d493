// Package templates embeds the fixed text that is copied into output.
//
// A template that ends in .go is part of a package below this one, and is compiled
// and vetted here. One that ends in .go.txt or .go.tmpl imports what this module
// does not require, so it is compiled only once generated: in generated/, or by a test.
package templates

import _ "embed"

// ListKind is the code behind a list whose listKind is not <Kind>List.
//
//go:embed types/listkind.go
var ListKind []byte

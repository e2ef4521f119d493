// Package templates embeds the fixed text that is copied into output. Go
// templates are packages below this one, so that they are compiled, vetted and
// tested like any other code.
package templates

import _ "embed"

// JSONObject is the code behind generated MarshalJSON and UnmarshalJSON methods.
//
//go:embed types/jsonobject.go
var JSONObject []byte

// ListKind is the code behind a list whose listKind is not <Kind>List.
//
//go:embed types/listkind.go
var ListKind []byte

package templates

import _ "embed"

// Getters decodes the defaults that getters return.
//
//go:embed getters/getters.go
var Getters []byte

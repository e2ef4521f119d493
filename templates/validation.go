package templates

import _ "embed"

// ServerRules is the code behind generated Validate and Default methods.
//
//go:embed validation/serverrules.go
var ServerRules []byte

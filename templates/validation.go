package templates

import _ "embed"

// ServerRules is the code behind generated Validate and Default methods.
//
//go:embed validation/serverrules.go
var ServerRules []byte

// ServerChecks is the code that ServerRules and a Terraform provider both call.
//
//go:embed validation/serverchecks.go
var ServerChecks []byte

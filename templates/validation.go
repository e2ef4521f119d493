package templates

import "embed"

// ServerRulesPackage is the server's validation, below the folder
// validation/serverrules. The generator imports that package, and copies it into
// API packages and Terraform providers. It must compile with Kubernetes v0.30 and Go 1.22.
//
//go:embed validation/serverrules/*.go
var ServerRulesPackage embed.FS

// The folder of the server's validation among the templates, and in output.
const (
	ServerRulesSource = "validation/serverrules"
	ServerRulesFolder = "internal/serverrules"
)

package templates

import "embed"

// Terraform is the fixed part of a provider, below the folder terraform. Its Go
// files end in .txt, since this module does not require the plugin framework;
// generated/provider compiles them.
//
//go:embed terraform
var Terraform embed.FS

// TerraformImportPath stands for the provider's import path in those Go files.
const TerraformImportPath = "example.com/provider"

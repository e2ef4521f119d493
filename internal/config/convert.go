package config

// Convert are the options of gen convert. The inputs of Options are the CRDs.
type Convert struct {
	// Manifests are inputs of any sort, or "-" for standard input.
	Manifests []string
	To        string `flag:"to" enum:"go,hcl" doc:"What to write: Go for the generated types, or data sources of the generated provider."`
	Package   string `flag:"package,NAME" doc:"The package clause of the Go file. The default is manifests."`

	// Types says how the Go types were generated, and Provider how the provider was.
	// The defaults come from the config's targets, if it has such.
	Types    *Types
	Provider string `flag:"provider,NAME" doc:"The name of the Terraform provider. The default is k8s."`
}

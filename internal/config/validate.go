package config

// Validate are the options of gen validate. The inputs of Options are the CRDs.
type Validate struct {
	Manifests      []string `yaml:"manifests" doc:"The manifests to check, as inputs of any sort. Charts and kustomizations are built."`
	Format         string   `yaml:"format" flag:"format" enum:"text,json,junit,github" doc:"The format of the report."`
	RequireSchemas bool     `yaml:"requireSchemas" flag:"require-schemas" doc:"Fail on an object of a kind that the CRDs do not define, instead of counting it."`

	given given
}

func (v *Validate) givenOptions() *given { return &v.given }

package config

// Crossplane holds what a provider knows and its CRDs do not say.
type Crossplane struct{}

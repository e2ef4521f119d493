package config

// Migrate are the options of gen migrate. It runs in the module of the current
// folder, or of Options.Config if that is set.
type Migrate struct {
	From  []string `flag:"from,PACKAGES" doc:"The authors' packages: an import path pattern, or a folder of Go source. It may be repeated."`
	To    string   `flag:"to,VERSION" doc:"Follow the authors to another release, or to the latest, after an earlier migration."`
	Force bool     `flag:"force" doc:"Migrate even if the authors' module cannot leave, and replace copies of CRDs that you have edited."`
	// Types has the output folder, and any further options for the config's target.
	Types Types
}

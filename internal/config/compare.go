package config

// Diff are the options of gen diff.
type Diff struct {
	// Old are the inputs before the change; those of Options are the ones after.
	// With neither, Diff compares what crdloom.lock pins, and what git has of local inputs, with
	// what the config's inputs hold now, for each target whose inputs or Go settings are its own.
	Old      []string
	Revision string `flag:"revision,REV" doc:"With no inputs, compare with this git revision of the config, the lock, the names file and local inputs. The default is HEAD, with today's lock."`
	Format   string `flag:"format" enum:"text,markdown,json" doc:"The format of the report."`
	// Types says how the Go is generated. What it leaves out comes from the config's
	// types target, if it has one.
	Types *Types
}

// Verify are the options of gen verify.
type Verify struct {
	Objects []string `flag:"objects,PATH" doc:"Your own manifests, to round-trip through the generated types."`
	// Types is as in Diff.
	Types *Types
}

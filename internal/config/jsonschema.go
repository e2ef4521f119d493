package config

// JSONSchema are the options of gen jsonschema.
type JSONSchema struct {
	// Dir is the output folder.
	Dir string
}

package templates

import _ "embed"

// ClientsDriver is the program that runs client-gen, lister-gen and informer-gen.
//
//go:embed clients/driver.go.txt
var ClientsDriver []byte

// PluralTracker is the code that teaches a fake clientset the real plurals.
//
//go:embed clients/fake/tracker.go
var PluralTracker []byte

// MergeSchemas is the code behind Extract functions and a fake's Apply.
//
//go:embed clients/merge/schemas.go
var MergeSchemas []byte

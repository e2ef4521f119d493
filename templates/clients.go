package templates

import "embed"

// ClientsDriver is the program that runs client-gen, lister-gen and informer-gen.
//
//go:embed clients/driver.go.txt
var ClientsDriver []byte

// Fakes are the package fakeserver, and the two that are built on it: the fake clientset and faketracker.
//
//go:embed clients/fakeserver/*.go clients/fake clients/faketracker
var Fakes embed.FS

// FakeServerImport is the path by which those two import it here.
const FakeServerImport = "github.com/crdloom/crdloom/templates/clients/fakeserver"

// MergeSchemas is the code behind Extract functions and a fake's Apply.
//
//go:embed clients/merge/schemas.go
var MergeSchemas []byte

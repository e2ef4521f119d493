package templates

import _ "embed"

// Terraformed is the code behind the Terraformed methods.
//
//go:embed crossplane/terraformed.go
var Terraformed []byte

// LateInit is the code behind LateInitialize.
//
//go:embed crossplane/lateinit.go
var LateInit []byte

// References is the code behind ResolveReferences, with the imports of Crossplane v2.
//
//go:embed crossplane/references.go.txt
var References []byte

// NamespacedReferences adds Crossplane v2's namespaced references to References.
//
//go:embed crossplane/namespacedreferences.go.txt
var NamespacedReferences []byte

// CompositeFields is the code behind the accessors of composites and claims.
//
//go:embed crossplane/compositefields.go
var CompositeFields []byte

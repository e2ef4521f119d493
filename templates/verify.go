package templates

import _ "embed"

// VerifyCRDs is the program that turns Go packages into CRDs with controller-tools.
//
//go:embed verify/crds.go.txt
var VerifyCRDs []byte

// VerifyObjects is the program that takes objects through generated types.
//
//go:embed verify/objects.go.txt
var VerifyObjects []byte

// VerifyStandIn starts a package that stands in for one of the user's own.
//
//go:embed verify/standin.go.txt
var VerifyStandIn []byte

package templates

import "embed"

// CRDs holds, in the folder crds, the code of the package that --embed-crds adds.
//
//go:embed crds/crds.go
var CRDs embed.FS

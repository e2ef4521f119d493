package templates

import "embed"

// JSONCodec holds, in the folder jsoncodec, the package behind the JSON methods
// of types that keep unknown keys, or that are for an older Kubernetes.
//
//go:embed jsoncodec/plan.go jsoncodec/encode.go jsoncodec/decode.go jsoncodec/scan.go
var JSONCodec embed.FS

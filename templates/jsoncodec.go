package templates

import "embed"

// JSONCodec holds, in the folder jsoncodec, the package behind all JSON methods.
//
//go:embed jsoncodec/plan.go jsoncodec/scan.go jsoncodec/decode.go jsoncodec/leaves.go jsoncodec/merge.go jsoncodec/encode.go
//go:embed jsoncodec/memory.go jsoncodec/items.go jsoncodec/follow.go jsoncodec/converted.go jsoncodec/cbor.go jsoncodec/defaults.go
var JSONCodec embed.FS

// JSONCodecPath is how other templates import that package. A copy of one must name the copy of it.
const JSONCodecPath = "github.com/crdloom/crdloom/templates/jsoncodec"

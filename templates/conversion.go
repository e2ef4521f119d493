package templates

import "embed"

// Conversion holds, in the folder conversion, the code behind generated
// ConvertTo and ConvertFrom methods.
//
//go:embed conversion/conversion.go conversion/conversionannotation.go conversion/conversionplan.go conversion/conversionpatch.go
var Conversion embed.FS

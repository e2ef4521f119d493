package templates

import "embed"

// DocsAssets has the style sheet, scripts and icon of an HTML reference, in docs/.
//
//go:embed docs/*.css docs/*.js docs/*.svg
var DocsAssets embed.FS

// DocsPages are the html/template definitions of its pages.
//
//go:embed docs/pages.html
var DocsPages string

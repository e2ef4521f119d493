package crdloom

import "github.com/crdloom/crdloom/internal/config"

// Release is an earlier release of the CRDs, for DocsOptions.History.
type Release = config.Release

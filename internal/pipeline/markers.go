package pipeline

import (
	"github.com/crdloom/crdloom/internal/goapi"
)

func addMarkers(_ *goapi.Package) {}

package pipeline

import (
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/markers"
)

func addMarkers(pkg *goapi.Package) { markers.Add(pkg) }

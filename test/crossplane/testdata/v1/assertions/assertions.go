// Package assertions compiles only if the generated types fit Crossplane v1 and
// upjet v1. Nothing links it, which would take long.
package assertions

import (
	"github.com/crossplane/crossplane-runtime/pkg/resource"
	upjet "github.com/crossplane/upjet/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	platform "example.com/user/composites/platform.example.com/v1"
	compute "example.com/user/sky/compute.sky.example.com/v1"
)

var (
	_ resource.Managed     = &compute.Server{}
	_ resource.ManagedList = &compute.ServerList{}
	_ upjet.Terraformed    = &compute.Server{}
	_ conversion.Hub       = &compute.Server{}

	_ resource.Composite      = &platform.App{}
	_ resource.Composite      = &platform.XQueue{}
	_ resource.CompositeClaim = &platform.Queue{}
)

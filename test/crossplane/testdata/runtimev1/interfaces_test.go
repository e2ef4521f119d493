package user

import (
	"github.com/crossplane/crossplane-runtime/pkg/resource"

	platform "example.com/user/apis/platform.example.com/v1"
	compute "example.com/user/sky/compute.sky.example.com/v1"
)

// These hold in every release of v1.
var (
	_ resource.Managed        = &compute.Server{}
	_ resource.ManagedList    = &compute.ServerList{}
	_ resource.Composite      = &platform.XQueue{}
	_ resource.CompositeClaim = &platform.Queue{}
)

package user

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	platform "example.com/user/apis/platform.example.com/v1"
	rain "example.com/user/rain/rain.example.com/v1"
	namespacedrain "example.com/user/rain/rain.m.example.com/v1"
	compute "example.com/user/sky/compute.sky.example.com/v1"
	storage "example.com/user/sky/storage.sky.m.example.com/v1"
)

// These hold in every release of v2.
var (
	_ resource.LegacyManaged             = &compute.Server{}
	_ resource.ModernManaged             = &storage.Bucket{}
	_ resource.ManagedList               = &storage.BucketList{}
	_ resource.Composite                 = &platform.App{}
	_ resource.LegacyComposite           = &platform.XQueue{}
	_ resource.CompositeClaim            = &platform.Queue{}
	_ resource.ProviderConfig            = &rain.ProviderConfig{}
	_ resource.LegacyProviderConfigUsage = &rain.ProviderConfigUsage{}
	_ resource.TypedProviderConfigUsage  = &namespacedrain.ProviderConfigUsage{}
)

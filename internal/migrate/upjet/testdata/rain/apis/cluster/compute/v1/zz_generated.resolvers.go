package v1

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/provider-rain/config/common"
	"example.com/provider-rain/internal/apis"
)

func (mg *Machine) ResolveReferences(ctx context.Context, c client.Reader) error {
	m, l, _ = apis.GetManagedResource("net.rain.example.com", "v1", "Resource", "ResourceList")
	r.Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.ForProvider.Filter.ResourceID),
		Extract:      resource.ExtractResourceID(),
		To:           reference.To{List: l, Managed: m},
	})
	m, l, _ = apis.GetManagedResource("net.rain.example.com", "v1", "Resource", "ResourceList")
	r.Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.ForProvider.Mtu),
		Extract:      resource.ExtractParamPath("mtu_1g", true),
		To:           reference.To{List: l, Managed: m},
	})
	m, l, _ = apis.GetManagedResource("net.rain.example.com", "v1", "Resource", "ResourceList")
	r.Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.ForProvider.ResourceArn),
		Extract:      common.ARNExtractor(),
		To:           reference.To{List: l, Managed: m},
	})
	m, l, _ = apis.GetManagedResource("net.rain.example.com", "v1", "Resource", "ResourceList")
	r.Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.ForProvider.Route),
		Extract:      common.PrefixedID(),
		To:           reference.To{List: l, Managed: m},
	})
	m, l, _ = apis.GetManagedResource("net.rain.example.com", "v1", "Resource", "ResourceList")
	r.Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.ForProvider.Zone),
		Extract:      common.Zone(),
		To:           reference.To{List: l, Managed: m},
	})
	m, l, _ = apis.GetManagedResource("net.rain.example.com", "v1", "Resource", "ResourceList")
	r.Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.InitProvider.Filter.ResourceID),
		Extract:      resource.ExtractResourceID(),
		To:           reference.To{List: l, Managed: m},
	})
	return nil
}

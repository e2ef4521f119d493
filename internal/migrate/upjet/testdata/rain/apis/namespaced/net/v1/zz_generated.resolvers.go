package v1

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (mg *Link) ResolveReferences(ctx context.Context, c client.Reader) error {
	r.Resolve(ctx, reference.NamespacedResolutionRequest{
		CurrentValue: reference.FromPtrValue(mg.Spec.ForProvider.Peer),
		Extract:      reference.ExternalName(),
		To:           reference.To{List: &LinkList{}, Managed: &Link{}},
	})
	return nil
}

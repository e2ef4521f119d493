// Package gkeassertions is package assertions for provider-gcp's container group.
package gkeassertions

import (
	"github.com/crossplane/crossplane-runtime/pkg/resource"
	upjet "github.com/crossplane/upjet/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	"example.com/user/gke/container.gcp.upbound.io/v1beta1"
	"example.com/user/gke/container.gcp.upbound.io/v1beta2"
)

var (
	_ = []resource.Managed{&v1beta1.Cluster{}, &v1beta1.NodePool{}, &v1beta1.Registry{}, &v1beta2.Cluster{}}
	_ = []upjet.Terraformed{&v1beta1.Cluster{}, &v1beta1.NodePool{}, &v1beta1.Registry{}, &v1beta2.Cluster{}}
	_ = []conversion.Convertible{&v1beta1.Cluster{}, &v1beta1.NodePool{}}
	_ = []conversion.Hub{&v1beta2.Cluster{}, &v1beta2.NodePool{}, &v1beta1.Registry{}}
)

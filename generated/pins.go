//go:build pins

package generated

import (
	_ "github.com/hashicorp/terraform-plugin-framework/providerserver"
	_ "go.yaml.in/yaml/v3"
	_ "k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	_ "k8s.io/client-go/discovery/fake"
	_ "sigs.k8s.io/controller-runtime"
	_ "sigs.k8s.io/controller-runtime/pkg/client/fake"
	_ "sigs.k8s.io/controller-runtime/pkg/envtest"
)

//go:build pins

// Package crossplanev1 pins Crossplane's v1 line, which needs an older
// Kubernetes than the rest. The tests in ../crossplane give its requirements to
// a user's module, and run generated code there.
package crossplanev1

import (
	_ "github.com/crossplane/crossplane-runtime/pkg/reference"
	_ "github.com/crossplane/upjet/pkg/resource"
	_ "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	_ "sigs.k8s.io/controller-runtime/pkg/conversion"
	_ "sigs.k8s.io/yaml"
)

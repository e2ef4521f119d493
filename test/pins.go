//go:build pins

// Package test holds the tests that compile and run generated code. This file
// keeps in go.mod what only that code imports.
package test

import (
	_ "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	_ "github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	_ "github.com/crossplane/crossplane/apis/v2/core/v2"
	_ "github.com/crossplane/function-sdk-go/request"
	_ "github.com/crossplane/function-sdk-go/resource/composed"
	_ "github.com/crossplane/function-sdk-go/response"
	_ "github.com/crossplane/upjet/v2/pkg/resource"
	_ "github.com/google/go-cmp/cmp"
	_ "github.com/hashicorp/terraform-plugin-framework/providerserver"
	_ "k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	_ "k8s.io/code-generator/cmd/client-gen/generators"
	_ "sigs.k8s.io/controller-runtime"
	_ "sigs.k8s.io/controller-runtime/pkg/client/fake"
	_ "sigs.k8s.io/controller-tools/pkg/crd"
	_ "sigs.k8s.io/controller-tools/pkg/deepcopy"
)

//go:build pins

// Package test holds the tests that compile and run generated code. This file
// keeps in go.mod what only that code imports.
package test

import (
	_ "github.com/crdloom/crdloom/generated"
	_ "github.com/crdloom/crdloom/internal/pipeline"
	_ "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	_ "github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	_ "github.com/crossplane/crossplane/apis/v2/core/v2"
	_ "github.com/crossplane/function-sdk-go/request"
	_ "github.com/crossplane/function-sdk-go/resource/composed"
	_ "github.com/crossplane/function-sdk-go/response"
	_ "github.com/crossplane/upjet/v2/pkg/resource"
	_ "github.com/go-rod/rod"
	_ "github.com/google/go-cmp/cmp"
	_ "github.com/google/go-containerregistry/pkg/registry"
	_ "github.com/google/go-containerregistry/pkg/v1/remote"
	_ "github.com/hashicorp/terraform-plugin-framework/providerserver"
	_ "github.com/rogpeppe/go-internal/testscript"
	_ "github.com/santhosh-tekuri/jsonschema/v6"
	_ "github.com/spf13/cobra"
	_ "github.com/yuin/goldmark"
	_ "golang.org/x/exp/apidiff"
	_ "golang.org/x/mod/zip"
	_ "golang.org/x/net/html"
	_ "golang.org/x/term"
	_ "golang.org/x/tools/go/packages"
	_ "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	_ "k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	_ "k8s.io/code-generator/cmd/client-gen/generators"
	_ "pgregory.net/rapid"
	_ "sigs.k8s.io/controller-runtime"
	_ "sigs.k8s.io/controller-runtime/pkg/client/fake"
	_ "sigs.k8s.io/controller-runtime/pkg/envtest"
	_ "sigs.k8s.io/controller-tools/pkg/applyconfiguration"
	_ "sigs.k8s.io/controller-tools/pkg/crd"
	_ "sigs.k8s.io/controller-tools/pkg/deepcopy"
)

//go:build pins

package crdloom

import (
	_ "github.com/google/go-containerregistry/pkg/crane"
	_ "github.com/google/go-containerregistry/pkg/registry"
	_ "github.com/rogpeppe/go-internal/diff"
	_ "github.com/rogpeppe/go-internal/testscript"
	_ "golang.org/x/mod/modfile"
	_ "golang.org/x/mod/zip"
	_ "golang.org/x/term"
	_ "golang.org/x/text/encoding/unicode"
	_ "k8s.io/api/core/v1"
	_ "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	_ "k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	_ "k8s.io/client-go/tools/clientcmd"
	_ "k8s.io/kube-openapi/pkg/validation/strfmt"
	_ "pgregory.net/rapid"
	_ "sigs.k8s.io/yaml"
)

package common

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	net "example.com/provider-rain/apis/cluster/net/v1"
)

const arnPath = "status.atProvider.arn"

func ARNExtractor() reference.ExtractValueFn {
	return func(target resource.Managed) string {
		object, err := fieldpath.PaveObject(target)
		if err != nil {
			return ""
		}
		arn, _ := object.GetString(arnPath)
		return arn
	}
}

func Zone() reference.ExtractValueFn {
	return func(target resource.Managed) string {
		typed, ok := target.(*net.Resource)
		if !ok || typed.Status.AtProvider.Zone == nil {
			return ""
		}
		return *typed.Status.AtProvider.Zone
	}
}

func PrefixedID() reference.ExtractValueFn {
	return func(target resource.Managed) string {
		return "routes/" + target.(*net.Resource).GetID()
	}
}

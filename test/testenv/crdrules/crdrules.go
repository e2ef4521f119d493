// Package crdrules holds a CRD to the rules by which an API server installs one.
package crdrules

import (
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Errors returns why an API server would refuse a CRD.
func Errors(tb testing.TB, crd *apiextensionsv1.CustomResourceDefinition) field.ErrorList {
	tb.Helper()
	crd = crd.DeepCopy()
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	var internal apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil); err != nil {
		tb.Fatal(err)
	}
	return validation.ValidateCustomResourceDefinition(tb.Context(), &internal)
}

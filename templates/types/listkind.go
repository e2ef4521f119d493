// Package types is copied into the API packages that need it.
package types

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// conventionalListKind is the kind of a list that is registered twice: under
// the CRD's listKind, which the server sends, and as <Kind>List, from which
// controller-runtime derives the items' kind. It always reports the second.
type conventionalListKind struct {
	schema.ObjectKind
	conventional schema.GroupVersionKind
}

func (k conventionalListKind) GroupVersionKind() schema.GroupVersionKind {
	return k.conventional
}

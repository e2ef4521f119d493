package crossplane

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// encodedObjectMeta is ObjectMeta without the null creationTimestamp that
// apimachinery wrote before v0.34.
type encodedObjectMeta struct {
	metav1.ObjectMeta
	CreationTimestamp metav1.Time `json:"creationTimestamp,omitzero"`
}

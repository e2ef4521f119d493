package v1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type ResourceParameters struct {
	Path *string `json:"path,omitempty" tf:"path,omitempty"`
}

type ResourceInitParameters struct {
}

type ResourceObservation struct {
	Arn   *string `json:"arn,omitempty" tf:"arn,omitempty"`
	ID    *string `json:"id,omitempty" tf:"id,omitempty"`
	Mtu1G *string `json:"mtu1G,omitempty" tf:"mtu_1g,omitempty"`
	Zone  *string `json:"zone,omitempty" tf:"zone,omitempty"`
}

type ResourceSpec struct {
	xpv2.ClusterManagedResourceSpec `json:",inline"`
	ForProvider                     ResourceParameters `json:"forProvider"`
}

type ResourceStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	AtProvider                 ResourceObservation `json:"atProvider,omitempty"`
}

type Resource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ResourceSpec   `json:"spec"`
	Status            ResourceStatus `json:"status,omitempty"`
}

package v1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type LinkParameters struct {
	Peer    *string                   `json:"peer,omitempty" tf:"peer,omitempty"`
	PeerRef *xpv2.NamespacedReference `json:"peerRef,omitempty" tf:"-"`
}

type LinkInitParameters struct {
}

type LinkObservation struct {
	ID *string `json:"id,omitempty" tf:"id,omitempty"`
}

type LinkSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`
	ForProvider              LinkParameters `json:"forProvider"`
}

type LinkStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	AtProvider                 LinkObservation `json:"atProvider,omitempty"`
}

type Link struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              LinkSpec   `json:"spec"`
	Status            LinkStatus `json:"status,omitempty"`
}

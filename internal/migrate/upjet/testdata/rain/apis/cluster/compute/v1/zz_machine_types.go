package v1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type BootVolumeParameters struct {
	Encrypted *bool    `json:"encrypted" tf:"encrypted,omitempty"`
	SizeGb    *float64 `json:"sizeGb,omitempty" tf:"size_gb"`
}

type BootVolumeInitParameters struct {
}

type BootVolumeObservation struct {
}

type FilterParameters struct {
	ResourceID    *string         `json:"resourceId,omitempty" tf:"resource_id,omitempty"`
	ResourceIDRef *xpv2.Reference `json:"resourceIdRef,omitempty" tf:"-"`
}

type FilterInitParameters struct {
	ResourceIDRef *xpv2.Reference `json:"resourceIdRef,omitempty" tf:"-"`
}

type FilterObservation struct {
}

type LoginParameters struct {
}

type LoginObservation struct {
	Users []*string `json:"users,omitempty" tf:"users,omitempty"`
}

type MachineParameters struct {
	Aliases        []string                  `json:"aliases,omitempty" tf:"aliases,omitempty"`
	Disk           []BootVolumeParameters    `json:"disk,omitempty" tf:"disk,omitempty"`
	Filter         *FilterParameters         `json:"filter,omitempty" tf:"filter,omitempty"`
	KeysSecretRef  *[]xpv2.SecretKeySelector `json:"keysSecretRef,omitempty" tf:"-"`
	Mtu            *string                   `json:"mtu,omitempty" tf:"mtu,omitempty"`
	MtuRef         *xpv2.Reference           `json:"mtuRef,omitempty" tf:"-"`
	NodeCount      *float64                  `json:"nodeCount,omitempty" tf:"node_count,omitempty"`
	OAuthScope     *string                   `json:"oauthScope,omitempty" tf:"oauth_scope,omitempty"`
	Region         *string                   `json:"region,omitempty" tf:"-"`
	ResourceArn    *string                   `json:"resourceArn,omitempty" tf:"resource_arn,omitempty"`
	ResourceArnRef *xpv2.Reference           `json:"resourceArnRef,omitempty" tf:"-"`
	Route          *string                   `json:"route,omitempty" tf:"route,omitempty"`
	RouteRef       *xpv2.Reference           `json:"routeRef,omitempty" tf:"-"`
	Zone           *string                   `json:"zone,omitempty" tf:"zone,omitempty"`
	ZoneRef        *xpv2.Reference           `json:"zoneRef,omitempty" tf:"-"`
}

type MachineInitParameters struct {
	Filter    *FilterParameters `json:"filter,omitempty" tf:"filter,omitempty"`
	NodeCount *float64          `json:"nodeCount,omitempty" tf:"node_count,omitempty"`
}

type MachineObservation struct {
	ID *string `json:"id,omitempty" tf:"id,omitempty"`
}

type MachineSpec struct {
	xpv2.ClusterManagedResourceSpec `json:",inline"`
	ForProvider                     MachineParameters     `json:"forProvider"`
	InitProvider                    MachineInitParameters `json:"initProvider,omitempty"`
}

type MachineStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	AtProvider                 MachineObservation `json:"atProvider,omitempty"`
}

type Machine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              MachineSpec   `json:"spec"`
	Status            MachineStatus `json:"status,omitempty"`
}

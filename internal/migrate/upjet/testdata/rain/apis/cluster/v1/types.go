package v1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type ProviderConfigSpec struct {
	Credentials Login  `json:"credentials"`
	Fallback    *Login `json:"fallback,omitempty"`
	SkipTLS     bool   `json:"skip_tls_check,omitempty"`
}

type Login struct {
	Source                         xpv2.CredentialsSource `json:"source"`
	xpv2.CommonCredentialSelectors `json:",inline"`
}

type ProviderConfigStatus struct {
	xpv2.ProviderConfigStatus `json:",inline"`
}

type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ProviderConfigSpec   `json:"spec"`
	Status            ProviderConfigStatus `json:"status,omitempty"`
}

type ProviderConfigUsage struct {
	metav1.TypeMeta          `json:",inline"`
	metav1.ObjectMeta        `json:"metadata,omitempty"`
	xpv2.ProviderConfigUsage `json:",inline"`
}

// +groupName=example.com
// +versionName=v1

// Package upstream is an operator's own API, from which controller-gen makes a CRD.
package upstream

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AppSpec `json:"spec"`
}

type AppSpec struct {
	Affinity         *corev1.Affinity                `json:"affinity,omitempty"`
	Apart            *corev1.PodAffinityTerm         `json:"apart,omitempty"`
	Claim            *corev1.PersistentVolumeClaim   `json:"claim,omitempty"`
	ConfigMap        *corev1.ConfigMapKeySelector    `json:"configMap,omitempty"`
	Env              []corev1.EnvVar                 `json:"env,omitempty"`
	ImagePullSecrets []corev1.LocalObjectReference   `json:"imagePullSecrets,omitempty"`
	Job              *batchv1.JobSpec                `json:"job,omitempty"`
	Limits           *corev1.ResourceRequirements    `json:"limits,omitempty"`
	Metrics          []autoscalingv2.MetricSpec      `json:"metrics,omitempty"`
	Network          *networkingv1.NetworkPolicySpec `json:"network,omitempty"`
	Owner            *corev1.ObjectReference         `json:"owner,omitempty"`
	Permissions      []rbacv1.PolicyRule             `json:"permissions,omitempty"`
	PodAntiAffinity  *corev1.PodAntiAffinity         `json:"podAntiAffinity,omitempty"`
	Service          *corev1.ServiceSpec             `json:"service,omitempty"`
	Sidecars         map[string]corev1.Container     `json:"sidecars,omitempty"`
	Storage          *corev1.VolumeSource            `json:"storage,omitempty"`
	Strategy         *appsv1.DeploymentStrategy      `json:"strategy,omitempty"`
	Template         *corev1.PodTemplateSpec         `json:"template,omitempty"`
	TokenSecret      *corev1.SecretKeySelector       `json:"tokenSecret,omitempty"`
	Tolerations      []corev1.Toleration             `json:"tolerations,omitempty"`
	Volumes          []corev1.Volume                 `json:"volumes,omitempty"`
}

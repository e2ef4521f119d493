// Package v2 holds the project's own kinds.
// +kubebuilder:object:generate=true
// +groupName=shop.example.com
package v2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	theirs "example.com/user/theirs/shop.example.com/v1"
)

// +kubebuilder:rbac:groups=shop.example.com,resources=orders,verbs=get

// Order holds a generated type of each sort.
// +kubebuilder:object:root=true
type Order struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Mode   theirs.QueueMode   `json:"mode"`
	Retry  *theirs.QueueRetry `json:"retry,omitempty"`
	Spec   theirs.QueueSpec   `json:"spec"`
	Queue  theirs.Queue       `json:"queue"`
	Queues []theirs.Queue     `json:"queues,omitempty"`
}

// Gauge has the name and the group of a generated kind.
// +kubebuilder:object:root=true
type Gauge struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}

var (
	_ runtime.Object = &Order{}
	_ runtime.Object = &theirs.Queue{TypeMeta: metav1.TypeMeta{Kind: "Queue"}}
)

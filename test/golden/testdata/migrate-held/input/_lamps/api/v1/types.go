// +groupName=lamps.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Lamp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec LampSpec `json:"spec"`
}

type LampSpec struct {
	Switch `json:",inline"`
	Power  Watts `json:"watts"`
}

type Switch struct {
	On bool `json:"on,omitempty"`
}

type Watts int32

const Bright Watts = 100

func (l *Lamp) IsBright() bool { return l.Spec.Power >= Bright }

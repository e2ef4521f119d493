package house

import (
	lampsv1 "example.com/house/api/lamps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var hall = lampsv1.Lamp{Spec: lampsv1.LampSpec{Switch: lampsv1.Switch{On: true}, Power: lampsv1.Bright}}

var isLit = hall.IsBright()

var porch = lampsv1.Lamp{TypeMeta: metav1.TypeMeta{}}

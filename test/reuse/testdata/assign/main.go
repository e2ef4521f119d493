// Command assign puts client-go's values straight into a Prometheus.
package main

import (
	"encoding/json"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	monitoringv1 "example.com/user/api/monitoring.coreos.com/v1"
)

func main() {
	sidecar := corev1.Container{Name: "proxy", Image: "proxy:1"}
	resources := corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("1Gi")}}

	var prometheus monitoringv1.Prometheus
	prometheus.Spec.Containers = []corev1.Container{sidecar}
	prometheus.Spec.Resources = &resources

	copied := prometheus.DeepCopy()
	prometheus.Spec.Containers[0].Name = "changed"
	clear(resources.Limits)
	if err := json.NewEncoder(os.Stdout).Encode(copied.Spec); err != nil {
		log.Fatal(err)
	}
}

// Package scaling only has to compile.
package scaling

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	autoscalingv1 "example.com/user/api/autoscaling.k8s.io/v1"
	karpenterv1 "example.com/user/api/karpenter.sh/v1"
)

func Resize(container *corev1.Container, autoscaler *autoscalingv1.VerticalPodAutoscaler, pool *karpenterv1.NodePool) bool {
	r := autoscaler.Status.Recommendation.ContainerRecommendations[0]
	container.Resources.Requests = r.Target
	return r.Target.Cpu().Cmp(*pool.Spec.Limits.Cpu()) <= 0
}

func AreReady(pool *karpenterv1.NodePool, claim *karpenterv1.NodeClaim) bool {
	return meta.IsStatusConditionTrue(pool.Status.Conditions, "Ready") && meta.IsStatusConditionTrue(claim.Status.Conditions, "Ready")
}

func Lifetime(claim *karpenterv1.NodeClaim) (grace time.Duration, expires bool) {
	return claim.Spec.TerminationGracePeriod.Duration, *claim.Spec.ExpireAfter != "Never"
}

package main

import (
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
)

// betasOffFrom is the release from which a new beta API is off by default.
const betasOffFrom = 24

// capabilities are those of a server with default settings. helm template would
// claim every version that Kubernetes has ever had, and no kinds.
func capabilities(version string, more []string) (*common.Capabilities, error) {
	cluster := common.DefaultCapabilities.Copy()
	if version != "" {
		parsed, err := common.ParseKubeVersion(version)
		if err != nil {
			return nil, err
		}
		cluster.KubeVersion = *parsed
	}
	minor, err := strconv.Atoi(cluster.KubeVersion.Minor)
	// client-go lacks the aggregator's kind, and a server lists the kind of a subresource under its parent's group.
	served := append([]string{"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService", "apps/v1/Scale", "v1/Scale", "v1/Eviction", "v1/TokenRequest"}, more...)
	unlisted := []string{"Scale", "Eviction", "TokenRequest", "RangeAllocation"}
	for kind := range scheme.Scheme.AllKnownTypes() {
		object, _ := scheme.Scheme.New(kind)
		if _, isResource := object.(metav1.Object); isResource && !slices.Contains(unlisted, kind.Kind) && isServed(kind.Version, object, minor) {
			served = append(served, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
		}
	}
	slices.Sort(served)
	cluster.APIVersions = slices.Compact(served)
	return cluster, err
}

func isServed(version string, object any, minor int) bool {
	introduced, removed := 0, 0
	if dated, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		_, introduced = dated.APILifecycleIntroduced()
	}
	if dated, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
		_, removed = dated.APILifecycleRemoved()
	}
	isBeta := strings.Contains(version, "beta")
	return introduced <= minor && !strings.Contains(version, "alpha") && (!isBeta || introduced < betasOffFrom && minor < removed)
}

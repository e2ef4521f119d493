package managed

import (
	"slices"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
)

func TestSiblingGroup(t *testing.T) {
	for _, test := range []struct{ group, short, want string }{
		{"container.gcp.upbound.io", "", "container.gcp.upbound.io"},
		{"container.gcp.upbound.io", "compute", "compute.gcp.upbound.io"},
		{"container.gcp.m.upbound.io", "compute", "compute.gcp.m.upbound.io"},
		{"network.azure.upbound.io", "azure", "azure.upbound.io"},
		{"network.azure.m.upbound.io", "azure", "azure.m.upbound.io"},
	} {
		if got := siblingGroup(test.group, test.short); got != test.want {
			t.Errorf("%q beside %s: got %s, want %s", test.short, test.group, got, test.want)
		}
	}
}

func TestTargetVersions(t *testing.T) {
	known := []schema.Names{{Group: "b", Version: "v3", Name: "Net"}, {Group: "a", Version: "v4", Name: "Disk"}}
	for _, version := range []string{"v1", "v1beta1", "v1beta2"} {
		known = append(known, schema.Names{Group: "a", Version: version, Name: "Net"})
	}
	if got, want := (Target{"a", "Net"}).Versions(known, "v1beta1"), []string{"v1beta1", "v1", "v1beta2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package crossplane

import (
	"slices"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
)

func TestTargetVersions(t *testing.T) {
	known := []schema.Names{{Group: "b", Version: "v3", Name: "Net"}, {Group: "a", Version: "v4", Name: "Disk"}}
	for _, version := range []string{"v1", "v1beta1", "v1beta2"} {
		known = append(known, schema.Names{Group: "a", Version: version, Name: "Net"})
	}
	if got, want := (Target{"a", "Net"}).Versions(known, "v1beta1"), []string{"v1beta1", "v1", "v1beta2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

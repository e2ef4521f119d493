package comments_test

import (
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/view/comments"
)

func TestCommentsStayWithTheirEntry(t *testing.T) {
	var document yaml.Node
	err := yaml.Unmarshal([]byte("# The object.\napiVersion: v1\nspec:\n  ## Above,\n  #   indented.\n  size: 1 # Be\tside.\n  tags:\n  - a\n  # Second.\n  - b\n"), &document)
	if err != nil {
		t.Fatal(err)
	}
	tree := comments.Of(document.Content[0])
	for _, c := range []struct{ got, want []string }{
		{tree.Heading(), []string{"The object."}},
		{tree.Key("spec").Key("size").Lines(), []string{"Above,", "  indented.", "Be side."}},
		{tree.Key("spec").Key("tags").Item(1).Lines(), []string{"Second."}},
		{tree.Key("spec").Key("tags").Item(0).Lines(), nil},
		{tree.Key("absent").Item(3).Lines(), nil},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

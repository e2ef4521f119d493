package testenv

import (
	"path/filepath"
	"strings"
	"testing"
)

// BuiltInDocuments returns a folder with the OpenAPI documents of Kubernetes' core, apps and batch groups. client-go has them for its own tests.
func BuiltInDocuments(tb testing.TB) string {
	tb.Helper()
	module := MustRun(tb, Repo("test"), nil, "go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/client-go").Stdout
	return filepath.Join(strings.TrimSpace(module), "openapi", "openapitest", "testdata")
}

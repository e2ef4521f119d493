package crossplane

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// googleSchema returns what a tool prints as the schema of Terraform's real Google provider.
// The provider is never configured, so it looks for no credentials and reaches no cloud.
func googleSchema(t *testing.T, tool string) string {
	t.Helper()
	const provider = "terraform-provider-google"
	dir := t.TempDir()
	if err := os.Symlink(testenv.Tool(t, provider), filepath.Join(dir, provider)); err != nil {
		t.Fatal(err)
	}
	testenv.WriteTree(t, dir, map[string]string{
		"main.tf":  "terraform {\n  required_providers {\n    google = { source = \"hashicorp/google\" }\n  }\n}\n",
		"cli.tfrc": fmt.Sprintf("provider_installation {\n  dev_overrides {\n    \"hashicorp/google\" = %q\n  }\n}\n", dir),
	})
	env := []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(dir, "cli.tfrc"), "CHECKPOINT_DISABLE=1"}
	return testenv.MustRun(t, dir, env, testenv.Tool(t, tool), "providers", "schema", "-json").Stdout
}

// returned finds the value that a generated method of one statement returns.
func returned(source, kind, method string) string {
	_, body, _ := strings.Cut(source, fmt.Sprintf("*%s) %s()", kind, method))
	body, _, _ = strings.Cut(body, "\n}\n")
	_, value, _ := strings.Cut(body, "return ")
	return value
}

func TestSharedKindsUnderARealTerraformSchema(t *testing.T) {
	t.Parallel()
	// These facts are those of provider-upjet-gcp's own methods, plus the members of server_ca_cert.
	// The printed schema does not say which members of a sensitive attribute are sensitive, so all count.
	kinds := []struct {
		group, kind, schemaVersion string
		connectionDetails          []string
	}{
		{"container", "Cluster", "2", []string{"master_auth[*].client_key"}},
		{"container", "NodePool", "1", nil},
		{"sql", "DatabaseInstance", "0", []string{
			"replica_configuration[*].password", "root_password", "server_ca_cert[*]", "server_ca_cert[*].cert", "server_ca_cert[*].common_name",
			"server_ca_cert[*].create_time", "server_ca_cert[*].expiration_time", "server_ca_cert[*].sha1_fingerprint",
		}},
		{"sql", "SSLCert", "1", []string{"cert", "private_key", "server_ca_cert"}},
		{"sql", "User", "1", []string{"password"}},
	}
	for _, tool := range []string{"terraform", "tofu"} {
		t.Run(tool, func(t *testing.T) {
			module := testenv.NewModuleFrom(t, testenv.Repo("test"))
			module.Write("schema.json", googleSchema(t, tool))
			args, config := []string{"types"}, "version: 1\ncrossplane:\n  terraformSchema: schema.json\n  resources:\n"
			for _, k := range kinds {
				args = append(args, testenv.Shared(t, "corpus", "gcp", "crds", k.group+".gcp.m.upbound.io_"+strings.ToLower(k.kind)+"s.yaml"))
				config += fmt.Sprintf("  - {kind: %s, terraformPrefix: google_%s}\n", k.kind, k.group)
			}
			module.Write("facts.yaml", config)
			module.Gen(append(args, "-o", "api", "--config=facts.yaml", "--naming", "upjet", "--crossplane", "v2")...)

			for _, k := range kinds {
				source := testenv.ReadFile(t, module.Path("api/"+k.group+".gcp.m.upbound.io/v1beta1/"+strings.ToLower(k.kind)+"_crossplane.go"))
				if got := returned(source, k.kind, "GetTerraformSchemaVersion"); got != k.schemaVersion {
					t.Errorf("%s has the schema version %q, want %s", k.kind, got, k.schemaVersion)
				}
				var got []string
				for _, entry := range regexp.MustCompile(`"([^"]+)":`).FindAllStringSubmatch(returned(source, k.kind, "GetConnectionDetailsMapping"), -1) {
					got = append(got, entry[1])
				}
				if slices.Sort(got); !slices.Equal(got, k.connectionDetails) {
					t.Errorf("%s has the connection details %q, want %q", k.kind, got, k.connectionDetails)
				}
			}
		})
	}
}

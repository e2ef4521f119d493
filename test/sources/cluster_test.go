package sources

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

func TestCluster(t *testing.T) {
	const moreThanAPage = 55
	m := testenv.NewModule(t)
	m.Copy(testenv.Repo("crds"), "crds")
	for i := range moreThanAPage {
		m.Write(fmt.Sprintf("crds/widget%d.yaml", i), numberedWidget(i))
	}
	server := cluster.Start(t, m.Path("crds"))
	kubeconfig, err := clientcmd.LoadFromFile(server.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	current := kubeconfig.Contexts[kubeconfig.CurrentContext]
	kubeconfig.Contexts["arn:aws:eks/prod"] = current
	kubeconfig.Contexts["expired"] = &clientcmdapi.Context{Cluster: current.Cluster, AuthInfo: "expired"}
	kubeconfig.Contexts["guest"] = &clientcmdapi.Context{Cluster: current.Cluster, AuthInfo: "guest"}
	kubeconfig.AuthInfos["guest"] = kubeconfig.AuthInfos[current.AuthInfo].DeepCopy()
	kubeconfig.AuthInfos["guest"].Impersonate = "guest"
	kubeconfig.AuthInfos["expired"] = &clientcmdapi.AuthInfo{Token: "hunter2"}
	if err := clientcmd.WriteToFile(*kubeconfig, m.Path("kubeconfig")); err != nil {
		t.Fatal(err)
	}
	m.Env = append(m.Env, "KUBECONFIG="+m.Path("kubeconfig"), "KUBECACHEDIR="+t.TempDir())
	kubectl := func(args ...string) string {
		return testenv.MustRun(t, m.Dir, m.Env, testenv.Tool(t, "kubectl"), args...).Stdout
	}
	m.Write("get.yaml", kubectl("get", "crd", "-o", "yaml", "--show-managed-fields"))
	m.Write("raw.json", kubectl("get", "--raw", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"))

	want := generate(t, m, "crds")
	for _, input := range []string{"cluster:", "cluster:arn:aws:eks/prod", "get.yaml", "raw.json"} {
		checkSame(t, input, generate(t, m, input), want)
	}
	refused := func(want string, args ...string) {
		t.Helper()
		if result := m.TryGen(args...); result.ExitCode != 2 || !strings.Contains(result.Stderr, want) || strings.Contains(result.Stderr, "hunter2") {
			t.Errorf("%v: exit %d: %s\nwant %s", args, result.ExitCode, result.Stderr, want)
		}
	}
	refused(`cluster:expird: the kubeconfig has no context "expird"; did you mean "expired"?`, "types", "cluster:expird", "-o", "api")
	refused("401 Unauthorized; log in to the cluster again", "types", "cluster:expired", "-o", "api")

	checkCapabilities(t, m)
	checkStoredObjects(t, m, server, kubectl)

	m.Write("crdloom.yaml", "version: 1\ninputs: ['cluster:']\ntargets:\n- types: {output: api}\n")
	m.Gen("run")
	kubectl("annotate", "crd", "widget0s.example.com", "note=changes-no-definition")
	m.Env = append(m.Env, "CRDLOOM_CACHE="+t.TempDir())
	m.Gen("run", "--check")
	kubectl("delete", "crd", "widget0s.example.com")
	m.Gen("run", "--check")
	if result := m.TryGen("diff"); result.ExitCode != 1 || !strings.Contains(result.Stdout, "Widget0") {
		t.Errorf("gen diff: exit %d: %s%s", result.ExitCode, result.Stdout, result.Stderr)
	}
	m.Env = append(m.Env, "CRDLOOM_CACHE="+t.TempDir())
	refused("the content has changed", "run")
	m.Gen("run", "--update")
	if err := os.Remove(m.Path("kubeconfig")); err != nil {
		t.Fatal(err)
	}
	m.Gen("run", "--check")
}

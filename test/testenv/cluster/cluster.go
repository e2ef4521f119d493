// Package cluster starts a real kube-apiserver and etcd on loopback.
package cluster

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/crdloom/crdloom/test/testenv"
)

// Cluster is a running API server.
type Cluster struct {
	// Config and the file at Kubeconfig both log in as an administrator.
	Config     *rest.Config
	Kubeconfig string
}

// Start runs a server until the test ends, with the CRDs of these files and folders.
func Start(tb testing.TB, crdPaths ...string) *Cluster {
	tb.Helper()
	log.SetLogger(logr.Discard())
	const patience = 3 * time.Minute
	environment := &envtest.Environment{
		UseExistingCluster:       new(false),
		CRDInstallOptions:        envtest.CRDInstallOptions{Paths: crdPaths, MaxTime: patience},
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	environment.ControlPlane.GetAPIServer().Path = testenv.Tool(tb, "kube-apiserver")
	environment.ControlPlane.Etcd = &envtest.Etcd{Path: testenv.Tool(tb, "etcd")}
	config, err := environment.Start()
	tb.Cleanup(func() {
		if err := environment.Stop(); err != nil {
			tb.Errorf("stopping the API server: %v", err)
		}
	})
	if err != nil {
		tb.Fatalf("starting the API server: %v", err)
	}
	kubeconfig := filepath.Join(tb.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, environment.KubeConfig, 0o600); err != nil {
		tb.Fatal(err)
	}
	return &Cluster{Config: config, Kubeconfig: kubeconfig}
}

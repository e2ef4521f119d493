// Command controller keeps the status of every Queue up to date, and creates
// the queues that they name for dead letters. It finds its cluster as kubectl does.
package main

import (
	"log"

	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/crdloom/crdloom/generated/controller/queues"
)

func main() {
	ctrl.SetLogger(klog.Background())
	if err := queues.Run(ctrl.SetupSignalHandler(), ctrl.GetConfigOrDie()); err != nil {
		log.Fatal(err)
	}
}

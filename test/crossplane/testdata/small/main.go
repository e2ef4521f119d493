// Command small prints a cluster. It is what the manual's build figures measure.
package main

import (
	"encoding/json"
	"log"
	"os"

	"example.com/user/apis/container.gcp.upbound.io/v1beta1"
)

func main() {
	cluster := &v1beta1.Cluster{}
	cluster.Spec.ForProvider.Location = new("europe-north1")
	if err := json.NewEncoder(os.Stdout).Encode(cluster); err != nil {
		log.Fatal(err)
	}
}

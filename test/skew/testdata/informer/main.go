// The command applies an object to the fake clientset, and waits for it in an informer.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	apply "example.com/user/api/client/applyconfiguration/example.com/v1"
	"example.com/user/api/client/clientset/fake"
	"example.com/user/api/client/informers"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, stop := context.WithCancel(context.Background())
	client := fake.NewClientset()
	must(client.ExampleV1().Pools().Apply(ctx, apply.Pool("main").WithSpec(apply.PoolSpec().WithTitle("a")), metav1.ApplyOptions{FieldManager: "me"}))
	factory := informers.NewSharedInformerFactory(client, 0)
	lister := factory.Example().V1().Pools().Lister()
	factory.Start(ctx.Done())
	fmt.Println(factory.WaitForCacheSync(ctx.Done()))
	pool := must(lister.Get("main"))
	os.Stdout.Write(must(yaml.Marshal(must(runtime.DefaultUnstructuredConverter.ToUnstructured(pool))["spec"])))
	os.Stdout.Write(must(yaml.Marshal(must(apply.ExtractPool(pool, "me")).Spec)))
	stop()
	factory.Shutdown()
}

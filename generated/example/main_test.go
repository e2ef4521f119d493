package main

func Example() {
	main()
	// Output:
	// apiVersion: messaging.example.com/v1
	// kind: Queue
	// metadata:
	//   name: orders
	//   namespace: shop
	// spec:
	//   brokerName: main
	//   delivery: AtMostOnce
	//   durable: false
	//   routingKeys: []
	//   ttlSeconds: null
}

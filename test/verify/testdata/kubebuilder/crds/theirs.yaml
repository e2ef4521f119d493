# Another party's kinds, in the same group as the project's own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues, shortNames: [q]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Mode, type: string, jsonPath: .spec.mode}
      schema:
        openAPIV3Schema:
          type: object
          description: A Queue holds messages.
          x-kubernetes-validations: [{rule: has(self.spec)}]
          properties:
            spec:
              type: object
              properties:
                mode: {type: string, enum: [fifo, lifo], default: fifo}
                topic: {type: string, pattern: "^[a-z]+$"}
                tags: {type: array, items: {type: string}}
                retry:
                  type: object
                  x-kubernetes-validations: [{rule: self.attempts < 10}]
                  properties:
                    attempts: {type: integer, format: int32, default: 3}
            status:
              type: object
              properties:
                depth: {type: integer}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gauges.shop.example.com
spec:
  group: shop.example.com
  scope: Cluster
  names: {kind: Gauge, plural: gauges}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                ratio: {type: number}

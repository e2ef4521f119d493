apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Route, plural: routes}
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
              size: {type: integer}
              getSize: {type: string}
              hosts: {type: array, items: {type: string}, default: ["a`b"]}
              ttl: {type: integer, nullable: true, default: 60}
              rules:
                type: array
                items:
                  type: object
                  properties:
                    timeouts:
                      type: object
                      properties:
                        request: {type: string, default: 30s}
                        retry: {type: boolean, default: true}
                        mode: {type: string, enum: [Soft, Hard], default: Hard}
                        port: {x-kubernetes-int-or-string: true, default: http}

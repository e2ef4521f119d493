# Fields for types of k8s.io/api. ports is found by its shape, and shops-config.yaml names the others.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shops.retail.example.com}
spec:
  group: retail.example.com
  scope: Namespaced
  names: {kind: Shop, plural: shops}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port]
                items:
                  type: object
                  required: [port]
                  properties:
                    name: {type: string}
                    protocol: {type: string, default: TCP}
                    appProtocol: {type: string}
                    port: {type: integer, format: int32}
                    targetPort: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                    nodePort: {type: integer, format: int32}
              template:
                type: object
                properties:
                  metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string}}}}
                  spec:
                    type: object
                    properties:
                      hostname: {type: string}
                      containers:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items:
                          type: object
                          required: [name]
                          properties:
                            name: {type: string}
                            resources: {type: object, x-kubernetes-preserve-unknown-fields: true}
                      volumes: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              policy:
                type: object
                required: [podSelector]
                properties:
                  podSelector: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            properties:
              open: {type: boolean}

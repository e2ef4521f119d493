apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema: {type: object}
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "self.metadata.name != 'root'", message: the name root is reserved}
          properties:
            spec:
              type: object
              required: [colour]
              x-kubernetes-validations:
                - {rule: "!has(self.replicas) || self.replicas <= self.limit", fieldPath: .replicas, message: is over the limit}
              properties:
                colour: {type: string, enum: [red, green]}
                replicas: {type: integer, format: int32, minimum: 1}
                limit: {type: integer, default: 5}
                weights:
                  type: object
                  additionalProperties:
                    type: integer
                    maximum: 100
                    x-kubernetes-validations: [{rule: self != 13, message: is unlucky}]
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string, pattern: '^[a-z]+$'}
                source:
                  type: object
                  oneOf: [{required: [url]}, {required: [path]}]
                  properties:
                    url: {type: string}
                    path: {type: string}

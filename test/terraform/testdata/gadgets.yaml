# One attribute for each sort of value and of constraint.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.test.example.com
spec:
  group: test.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - {rule: "!self.metadata.name.startsWith('forbidden') && !has(self.status)", message: that name is forbidden}
        properties:
          count: {type: integer}
          status:
            type: object
            default: {}
            properties:
              replicas: {type: integer}
          spec:
            type: object
            x-kubernetes-validations:
            - {rule: "!has(self.minSize) || self.minSize <= self.maxSize", message: minSize is above maxSize, fieldPath: .minSize}
            properties:
              minSize: {type: integer}
              maxSize: {type: integer, default: 10}
              replicas: {type: integer}
              small: {type: integer, format: int32}
              ratio: {type: number, minimum: 0, maximum: 1}
              enabled: {type: boolean}
              mode: {type: string, enum: [fast, slow]}
              slug: {type: string, pattern: '^[a-z]+$', maxLength: 5}
              hostIP: {type: string, format: ipv4}
              port: {x-kubernetes-int-or-string: true}
              texts: {type: array, items: {type: string}}
              textByKey: {type: object, additionalProperties: {type: string}}
              tags: {type: array, maxItems: 2, x-kubernetes-list-type: set, items: {type: string, minLength: 1}}
              values: {x-kubernetes-preserve-unknown-fields: true}
              patches: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
              frozen:
                type: string
                x-kubernetes-validations:
                - {rule: self == oldSelf}
                - {rule: oldSelf.hasValue(), optionalOldSelf: true}
              code:
                type: string
                maxLength: 20
                x-kubernetes-validations:
                - {rule: self.size() < 3, messageExpression: "self + ' is too long'"}
                - {rule: "{'s': 1}[self] > 0", message: it names a size}
                - {rule: timestamp(self) > timestamp(0), message: it is a time}
              lease:
                type: object
                required: [owner]
                properties:
                  owner: {type: string, nullable: true}
              open:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  knownKey: {type: integer}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                properties:
                  data: {type: string}
              backendRefs:
                type: array
                maxItems: 3
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  x-kubernetes-validations:
                  - {rule: self.name != 'self', messageExpression: "'no backend may be called self'"}
                  properties:
                    name: {type: string, maxLength: 10}
                    maxWeight: {type: integer, maximum: 100}
              slots:
                type: array
                items:
                  type: object
                  nullable: true
                  required: [size]
                  properties:
                    size: {type: integer}
                    extra: {x-kubernetes-preserve-unknown-fields: true, nullable: true}
              limitsByHost:
                type: object
                additionalProperties:
                  type: object
                  properties:
                    maxRate: {type: integer, minimum: 1}
              grid:
                type: array
                items:
                  type: array
                  items:
                    type: object
                    required: [row]
                    properties:
                      row: {type: integer}
                      cellText: {type: string}
              dataSource:
                type: object
                oneOf: [{required: [git]}, {required: [bucket]}]
                properties:
                  git: {type: string}
                  bucket: {type: string}

# Rules on oldSelf, at each place where they can stand. It has no defaults, so a
# server stores these objects as they are sent.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: volumes.rules.example.com}
spec:
  group: rules.example.com
  scope: Namespaced
  names: {kind: Volume, plural: volumes}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          # Its Go field has the name of a method.
          validateStatusUpdate: {type: boolean}
          spec:
            type: object
            x-kubernetes-validations:
            - {rule: "!has(oldSelf.class) || has(self.class)", message: the class cannot be removed}
            - {rule: "!has(self.size) || !has(self.limit) || self.size <= self.limit", message: the size is above the limit}
            properties:
              class:
                type: string
                maxLength: 20
                x-kubernetes-validations: [{rule: self == oldSelf, message: the class is immutable}]
              size:
                type: integer
                minimum: 1
                x-kubernetes-validations: [{rule: self >= oldSelf, message: a volume cannot shrink}]
              limit: {type: integer}
              zone:
                type: string
                maxLength: 20
                x-kubernetes-validations:
                - {rule: "self.startsWith('eu') || oldSelf.hasValue()", optionalOldSelf: true, message: a new volume must be in the EU}
              note: {type: string}
              mounts:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, pattern: '^[a-z0-9-]+$'}
                    readOnly:
                      type: boolean
                      x-kubernetes-validations: [{rule: self || !oldSelf, message: a mount cannot become writable}]
          status:
            type: object
            properties:
              phase: {type: string, enum: [Pending, Bound]}
              used:
                type: integer
                minimum: 0
                x-kubernetes-validations: [{rule: self >= oldSelf, message: use cannot fall}]

apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, listKind: Widgets}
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
            required: [colour]
            x-kubernetes-validations: [{rule: 'self.size < 10', message: too large}]
            properties:
              colour: {type: string, enum: [red, green], description: Colour is the paint of the case.}
              size: {type: integer, format: int32, minimum: 1, default: 1}
              ratio: {type: number}
              since: {type: string, format: date-time}
              cert: {type: string, format: byte}
              port: {x-kubernetes-int-or-string: true}
              ttl: {type: integer, nullable: true, default: 60}
              a,b: {type: boolean}
              labels: {type: object, additionalProperties: {type: string}}
              anything: {x-kubernetes-preserve-unknown-fields: true}
              values: {type: object, x-kubernetes-preserve-unknown-fields: true}
              options:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  debug: {type: boolean}
              ports:
                type: array
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 15}
          status:
            type: object
            properties:
              ready: {type: boolean}

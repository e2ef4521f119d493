apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.text.example.com}
spec:
  group: text.example.com
  scope: Namespaced
  names: {kind: Note, plural: notes}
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
              text: {type: string}
              textOrNumber: {x-kubernetes-int-or-string: true}
              list: {type: array, items: {type: string}}
              byName: {type: object, additionalProperties: {type: string}}
              free: {x-kubernetes-preserve-unknown-fields: true}
              freeItems: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
              ratio: {type: number}
              count: {type: integer}

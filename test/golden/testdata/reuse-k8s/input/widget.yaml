apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
              capabilities:
                type: object
                properties:
                  add: {type: array, items: {type: string}}
                  drop: {type: array, items: {type: string}}
              hostAliases:
                type: array
                items:
                  type: object
                  required: [hostnames, ip]
                  properties:
                    hostnames: {type: array, items: {type: string}}
                    ip: {type: string}
              timeout: {type: string, pattern: '^([0-9]{1,5}(h|m|s|ms)){1,4}$'}
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type: {type: string}
                    status: {type: string}
                    lastTransitionTime: {type: string, format: date-time}

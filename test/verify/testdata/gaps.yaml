# What no marker can say, and what controller-gen would refuse.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gaps.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gap, listKind: Gaps, plural: gaps}
  conversion: {strategy: Webhook}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 9}
            spec:
              type: object
              required: [ghost]
              oneOf: [{required: [count]}, {required: [size]}]
              properties:
                "a,b": {type: string}
                count: {type: integer, minimum: 0.5, maxLength: 3}
                size: {x-kubernetes-int-or-string: true, minimum: 1}
                level: {type: string, nullable: true, enum: [low, null]}
                ports:
                  type: object
                  additionalProperties: {type: integer, maximum: 9, default: 1, description: A port.}
                open:
                  type: object
                  additionalProperties:
                    type: object
                    minProperties: 1
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      a: {type: string}
                selector:
                  type: object
                  properties:
                    matchLabels: {type: object, maxProperties: 4, additionalProperties: {type: string}}
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required: [key, operator]
                        properties:
                          key: {type: string}
                          operator: {type: string}
                          values: {type: array, items: {type: string}}
                fenced:
                  type: array
                  items:
                    type: object
                    description: "Unclosed:\n```\n+optional\nTODO \u202e\n---\n''quoted''"
                    anyOf: [{required: [a]}]
                    properties:
                      a: {type: string}
                tildes:
                  type: string
                  description: "Heading\n~~~~~~~\nText."
                  not: {enum: [a]}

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
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 8}
            status:
              type: object
              required: [replicas]
              properties:
                replicas: {type: integer}
            spec:
              type: object
              properties:
                replicas: {type: integer, description: How many copies run.}
                color: {type: string, enum: [red, green, red]}
                shade: {type: string, nullable: true, enum: [dark, null]}
                note: {type: string, nullable: true}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                count: {type: integer, format: int32}
                ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: true}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                weights: {type: array, items: {type: integer, default: 1}}
                limits: {type: object, additionalProperties: {type: integer}}
                loose: {type: object, additionalProperties: true}
                open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {closed: {type: object}}}
                template: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: string}}}
                retry:
                  type: object
                  required: [times, reason, detail]
                  minProperties: 3
                  properties:
                    times: {type: integer, default: 3}
                    reason: {type: string}
                    detail: {x-kubernetes-preserve-unknown-fields: true}
                source:
                  type: object
                  oneOf: [{required: [url]}, {required: [path]}]
                  properties:
                    url: {type: string}
                    path: {type: string}
                    depth: {type: integer}
                address:
                  type: object
                  oneOf:
                    - properties: {type: {enum: [IP]}, value: {anyOf: [{format: ipv4}, {format: ipv6}]}}
                    - properties: {type: {not: {enum: [IP]}}}
                  properties:
                    type: {type: string, default: IP}
                    value: {type: string}
                timeout: {type: string, format: duration}
                link: {type: string, format: uri}
                since: {type: string, format: date-time}
                key: {type: string, format: byte, pattern: ^a}
                host: {type: string, format: hostname}
                network: {type: string, format: cidr}
                id: {type: string, format: uuid}
                query: {type: string, format: regex}
                anyCase: {type: string, pattern: '^x(?i:on|off)\z'}
                letters: {type: string, pattern: '^[[:alpha:]]+$'}
                word: {type: string, pattern: '^\pL+\p{Greek}$'}
                line: {type: string, pattern: '^\S.$'}

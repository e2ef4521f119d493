# All that a marker can say, written as controller-gen writes it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: octopodes.3d-print.example.com
spec:
  group: 3d-print.example.com
  scope: Cluster
  names: {kind: Octopus, listKind: OctopusList, plural: octopodes, singular: octo, shortNames: [oc, o-8], categories: [all]}
  versions:
    - name: v1-old
      served: false
      storage: false
      deprecated: true
      deprecationWarning: "Use \"v2\", please; it's `newer`."
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
    - name: v2
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.arms, statusReplicasPath: .status.arms, labelSelectorPath: .status.selector}
      additionalPrinterColumns:
        - {name: "Arms, all", type: integer, format: int32, jsonPath: .spec.arms, priority: 1, description: "How many.\nAt most 8."}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      selectableFields:
        - jsonPath: .spec.mood
      schema:
        openAPIV3Schema:
          type: object
          description: An Octopus has every marker.
          required: [metadata, spec]
          x-kubernetes-validations:
            - rule: self.metadata.name != ''
          properties:
            spec:
              type: object
              title: The "spec"
              minProperties: 1
              required: [arms]
              x-kubernetes-validations:
                - rule: "self.arms > 0 ||\n  self.mood == ''"
                  messageExpression: "'has ' + string(self.arms)"
                  reason: FieldValueForbidden
                  fieldPath: .arms
                - {rule: '!oldSelf.hasValue() || self.arms >= oldSelf.value().arms', message: 'no "loss", ever', optionalOldSelf: true}
              properties:
                arms: {type: integer, format: int32, default: 8, minimum: -1, exclusiveMinimum: true, maximum: 8, multipleOf: 2}
                serial: {type: integer, format: int64, default: 9007199254740993, enum: [-1, 9007199254740993]}
                port: {type: integer, format: uint16}
                weight: {type: number, format: double, maximum: 1.0e+30, exclusiveMaximum: true, multipleOf: 0.25, enum: [0.5, 2]}
                mood:
                  type: string
                  maxLength: 20
                  enum: [calm, "", "true", "1", "null", "a;b", "{c}", "d,e", true-ish, "tab\t", "\u202e"]
                name:
                  type: string
                  nullable: true
                  minLength: 1
                  pattern: '^[^`"\\]+ $'
                  default: "line\u2028break"
                  example: Paul
                  externalDocs: {url: "https://example.com/names?a=b,c", description: Good names}
                born: {type: string, format: date-time, pattern: Z$}
                size:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                  pattern: ^\d+%$
                sizes:
                  type: array
                  items:
                    x-kubernetes-int-or-string: true
                    anyOf: [{type: integer}, {type: string}]
                    maxLength: 4
                tags:
                  type: array
                  default: []
                  maxItems: 5
                  x-kubernetes-list-type: set
                  items:
                    type: string
                    format: hostname
                    x-kubernetes-validations: [{rule: self != 'x'}]
                rooms:
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, floor-number]
                  items:
                    type: object
                    description: One room.
                    required: [floor-number, name]
                    x-kubernetes-preserve-unknown-fields: true
                    maxProperties: 9
                    properties:
                      name: {type: string}
                      floor-number: {type: integer, format: int64}
                labels:
                  type: object
                  x-kubernetes-map-type: atomic
                  maxProperties: 3
                  example: {a: {b: c}, d: {}}
                  additionalProperties:
                    type: object
                    x-kubernetes-map-type: atomic
                    enum: [{b: c}, {}]
                    properties:
                      b: {type: string}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true, minProperties: 1, default: {a: [1, null]}}
                template: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}
                anything: {x-kubernetes-preserve-unknown-fields: true, enum: [[a, b], 1, {k: [1, 2]}]}
            status:
              type: object
              required: [arms]
              properties:
                arms: {type: integer, format: int32}
                selector: {type: string}

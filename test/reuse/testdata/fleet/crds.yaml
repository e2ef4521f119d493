apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fleets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Fleet, plural: fleets}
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
              target: &resources
                type: object
                additionalProperties: &quantity
                  anyOf: [{type: integer}, {type: string}]
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
              limits: {type: object, additionalProperties: *quantity, maxProperties: 8, nullable: true, default: {cpu: "2"}}
              zones: {type: object, additionalProperties: *resources}
              steps: {type: array, items: *resources}
              grace: {type: string, pattern: '^([0-9]+(s|m|h))+$', default: 1h}
              timeout: &timeout {type: string, pattern: '^([0-9]{1,5}(h|m|s|ms)){1,4}$'}
              backoffs: {type: array, items: *timeout}
              interval: {type: string, maxLength: 32, x-kubernetes-validations: [{rule: "duration(self) >= duration('1s')"}]}
              tick: {type: string, pattern: '^([0-9]+(\.[0-9]+)?(ns|us|ms|s|m|h))+$'}
              expiry: {type: string, pattern: '^(([0-9]+(s|m|h))+|Never)$'}
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [type, status]
                  properties: &condition
                    type: {type: string}
                    status: {type: string, enum: ["True", "False", Unknown]}
                    reason: {type: string, pattern: '^([A-Z][A-Za-z]*)?$'}
                    message: {type: string}
                    lastTransitionTime: {type: string, format: date-time}
                    observedGeneration: {type: integer, format: int64}
              # metav1.Condition would write an empty reason, which this list refuses.
              nodeConditions:
                type: array
                items:
                  type: object
                  required: [type, status]
                  properties: {<<: *condition, reason: {type: string, minLength: 1}}
              legacyConditions:
                type: array
                items:
                  type: object
                  properties:
                    type: {type: string, enum: [Ready, Synced]}
                    status: {type: string}
                    lastTransitionTime: {type: string}
              gradedConditions:
                type: array
                items:
                  type: object
                  required: [type]
                  properties:
                    type: {type: string}
                    status: {type: string, default: Unknown}
                    grade: {type: integer, default: 3}
                    lastTransitionTime: {type: string, format: date-time}
              timelessConditions:
                type: array
                items: {type: object, required: [type, status], properties: {type: {type: string}, status: {type: boolean}}}
              takenConditions:
                type: array
                items:
                  type: object
                  required: [type, status, lastTransitionTime]
                  properties: {type: {type: string}, status: {type: string}, lastTransitionTime: {type: string, format: date-time}}
              setTakenCondition: {type: string}
  - name: v1beta1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              target: *resources
              grace: {type: string}

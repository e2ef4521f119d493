# Fields whose Go types have one spelling for many, or cannot hold all that a server stores.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: snapshots.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Snapshot, plural: snapshots}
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
            x-kubernetes-validations: [{rule: "!has(oldSelf.frozen) || self == oldSelf", message: is frozen}]
            properties:
              frozen: {type: boolean}
              quota:
                x-kubernetes-int-or-string: true
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
              due: &time {type: string, format: date-time}
              port: {x-kubernetes-int-or-string: true}
              ratio: {type: number}
              seal: {type: string, format: byte}
              note: {type: string, nullable: true}
              selector:
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels: {type: object, additionalProperties: &text {type: string}}
                  matchExpressions:
                    type: array
                    items: {type: object, required: [key, operator], properties: {key: *text, operator: *text, values: {type: array, items: *text}}}
              tolerations:
                type: array
                items: {type: object, properties: {effect: *text, key: *text, operator: *text, value: *text, tolerationSeconds: {type: integer, format: int64}}}
          status: &status
            type: object
            properties: {ready: {type: boolean}, taken: *time}
  # It lacks most fields, so conversion has to carry them.
  - name: v1beta1
    served: false
    storage: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {frozen: {type: boolean}, due: *time, ratio: {type: number}}}
          status: *status

# Names that clash or are reserved, repeated shapes, and types of Kubernetes.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: parts.parts.example.org}
spec:
  group: parts.example.org
  scope: Cluster
  names: {kind: Part, plural: parts}
  versions:
  - name: v1beta1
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
              podIP: &text {type: string}
              podIp: *text
              caBundle: *text
              oidcIssuerUrl: *text
              deepCopy: *text
              unknownFields: *text
              2fa: *text
              operator: {type: string, enum: ["<=", "", a, A, grpc-web]}
              primary: &server {type: object, properties: {host: *text}}
              backups: {type: array, items: *server}
              list: {type: object, additionalProperties: *server}
              template: {type: object, x-kubernetes-embedded-resource: true, properties: {spec: *server}}
              capabilities:
                type: object
                properties:
                  add: &texts {type: array, items: *text}
                  drop: *texts
              emptyDir:
                type: object
                properties:
                  medium: *text
                  sizeLimit:
                    anyOf: [{type: integer}, {type: string}]
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time}
                    message: *text
                    observedGeneration: {type: integer, format: int64}
                    reason: *text
                    status: *text
                    type: *text

# A namespaced resource of Crossplane v2.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: buckets.storage.sky.m.example.com}
spec:
  group: storage.sky.m.example.com
  scope: Namespaced
  names: {kind: Bucket, plural: buckets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [forProvider]
            properties:
              managementPolicies: {type: array, default: ['*'], items: &text {type: string}}
              providerConfigRef:
                type: object
                required: [kind, name]
                properties: {kind: *text, name: *text}
              writeConnectionSecretToRef:
                type: object
                required: [name]
                properties: {name: *text}
              forProvider:
                type: object
                properties:
                  logBucket: *text
                  logBucketRef: &ref
                    description: Reference to a Bucket to populate logBucket.
                    type: object
                    required: [name]
                    properties: {name: *text, namespace: *text}
                  logBucketSelector:
                    description: Selector for a Bucket to populate logBucket.
                    type: object
                    properties: &selectorFields
                      matchControllerRef: {type: boolean}
                      matchLabels: {type: object, additionalProperties: *text}
                      namespace: *text
                  replicas: {type: array, items: *text}
                  replicasRefs: {type: array, items: *ref, description: References to Bucket in storage to populate replicas.}
                  replicasSelector: {type: object, properties: *selectorFields, description: Selector for a list of Bucket in storage to populate replicas.}
                  accessKeySecretRef:
                    type: object
                    required: [key, name]
                    properties: {key: *text, name: *text}
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time}
                    message: *text
                    observedGeneration: {type: integer, format: int64}
                    reason: *text
                    status: *text
                    type: *text
              atProvider:
                type: object
                properties: {id: *text}

apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: buckets.sky.example.com}
spec:
  group: sky.example.com
  scope: Cluster
  names: {kind: Bucket, plural: buckets}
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
            required: [forProvider]
            properties:
              managementPolicies: {type: array, default: ['*'], items: {type: string}}
              deletionPolicy: {type: string, default: Delete, enum: [Orphan, Delete]}
              providerConfigRef: {type: object, required: [name], properties: {name: {type: string}}}
              writeConnectionSecretToRef: {type: object, required: [name, namespace], properties: {name: {type: string}, namespace: {type: string}}}
              forProvider:
                type: object
                properties:
                  sizeGb: {type: number}
                  logBucket: {type: string}
                  logBucketRef:
                    description: Reference to a Bucket to populate logBucket.
                    type: object
                    required: [name]
                    properties: {name: {type: string}}
                  logBucketSelector:
                    description: Selector for a Bucket to populate logBucket.
                    type: object
                    properties:
                      matchControllerRef: {type: boolean}
                      matchLabels: {type: object, additionalProperties: {type: string}}
          status:
            type: object
            properties:
              atProvider: {type: object, properties: {id: {type: string}}}
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time}
                    message: {type: string}
                    reason: {type: string}
                    status: {type: string}
                    type: {type: string}

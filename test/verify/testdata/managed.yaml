# A managed resource that both of Crossplane's runtimes can hold.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: buckets.sky.example.com
spec:
  group: sky.example.com
  scope: Cluster
  names: {kind: Bucket, plural: buckets}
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
                forProvider:
                  type: object
                  properties:
                    region: {type: string, minLength: 2}
                managementPolicies: {type: array, items: {type: string}}
                providerConfigRef:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 63}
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
                      reason: {type: string}
                      status: {type: string}
                      type: {type: string}

# new.yaml is this CRD a year later.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1beta1
    served: true
    storage: false
    subresources: {status: {}}
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer, default: 1}
              title: {type: string}
              members:
                type: array
                items: {type: object, required: [name], properties: {name: {type: string}, weight: {type: integer}}}
              zones:
                type: object
                additionalProperties: {type: object, minProperties: 1, properties: {share: {type: integer}}}
          status:
            type: object
            properties:
              ready: {type: boolean}
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: *schema}

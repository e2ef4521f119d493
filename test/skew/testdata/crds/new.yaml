# old.yaml, with a new field in every struct.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
  labels: {release: two}
  annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}
  # As in an export from a cluster. A server refuses to create an object that has one.
  resourceVersion: "7"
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
        description: "Has `ticks`, a mark \uFEFF and a return \r."
        properties:
          tier: {type: string}
          spec:
            type: object
            properties:
              size: {type: integer, default: 1}
              title: {type: string}
              limits: {type: object, properties: {total: {type: integer}, hosts: {type: array, items: {type: string}}}}
              members:
                type: array
                items: {type: object, required: [name], properties: {name: {type: string}, weight: {type: integer}, zone: {type: string}}}
              zones:
                type: object
                additionalProperties: {type: object, minProperties: 1, properties: {share: {type: integer}, drained: {type: boolean}}}
          status:
            type: object
            properties:
              ready: {type: boolean}
              phase: {type: string}
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: *schema}

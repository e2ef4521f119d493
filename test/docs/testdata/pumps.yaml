# Versions that differ in every way a page reports, and a rule that nothing meets.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pumps.plant.example.com
spec:
  group: plant.example.com
  scope: Cluster
  names: {kind: Pump, plural: pumps}
  versions:
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Use v1.
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              legacy: {type: boolean}
              mode: {type: string, enum: [slow, fast]}
              rate: {type: integer, maximum: 10, default: 1}
              site: {type: string}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [site]
            properties:
              mode: {type: string, enum: [fast, slow]}
              rate: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 20, default: 2}
              site: {type: string}
              valves:
                type: array
                maxItems: 4
                description: The valves.
                items: {type: string, description: A valve's tag., pattern: '^V\d+(a|b\|c)$'}
  - name: v2alpha1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [rate]
            properties:
              rate:
                type: integer
                x-kubernetes-validations:
                - rule: self < 0 && self > 0
                  message: no rate will do

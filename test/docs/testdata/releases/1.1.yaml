# The second release of ../pumps.yaml. It lacks rate, which the third has again.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pumps.plant.example.com
spec:
  group: plant.example.com
  scope: Cluster
  names: {kind: Pump, plural: pumps}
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
              mode: {type: string, enum: [fast, slow]}
              noise: {type: integer}
              site: {type: string}

apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: probes.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Probe, plural: probes}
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
              podIP: {type: string, description: The address.}
              scheme: {type: string, enum: [HTTP, HTTPS]}
              retries: {type: integer, maximum: 10}
              path: {type: string, maxLength: 100}

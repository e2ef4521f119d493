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
              podIP: {type: string, description: The address to probe.}
              podIp: {type: string}
              scheme: {type: string, enum: [HTTPS, GRPC]}
              retries: {type: integer, maximum: 5}
              path: {type: string, maxLength: 200}

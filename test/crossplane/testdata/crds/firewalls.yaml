# Refers back to a Server, so the two groups form a cycle. It has no initProvider, like older CRDs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: firewalls.network.sky.example.com}
spec:
  group: network.sky.example.com
  scope: Cluster
  names: {kind: Firewall, plural: firewalls}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [forProvider]
            properties:
              forProvider:
                type: object
                properties:
                  server: &text {type: string}
                  serverRef:
                    description: Reference to a Server in compute to populate server.
                    type: object
                    required: [name]
                    properties: {name: *text}
                  serverSelector:
                    description: Selector for a Server in compute to populate server.
                    type: object
                    properties:
                      matchControllerRef: {type: boolean}
                      matchLabels: {type: object, additionalProperties: *text}
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties: {lastTransitionTime: {type: string, format: date-time}, reason: *text, status: *text, type: *text}
              atProvider:
                type: object
                properties: {id: *text, number: {type: number}}
---
# No managed resource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: providerconfigs.network.sky.example.com}
spec:
  group: network.sky.example.com
  scope: Cluster
  names: {kind: ProviderConfig, plural: providerconfigs}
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
            required: [projectId]
            properties:
              projectId: {type: string}
              scopes: {type: array, items: {type: string}}

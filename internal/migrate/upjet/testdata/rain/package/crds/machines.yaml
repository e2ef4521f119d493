apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: machines.compute.rain.example.com}
spec:
  group: compute.rain.example.com
  scope: Cluster
  names: {kind: Machine, plural: machines}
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
            required: [forProvider]
            properties:
              managementPolicies: {type: array, default: ['*'], items: &text {type: string}}
              forProvider:
                type: object
                properties:
                  aliases: {type: array, items: *text}
                  disk: {type: array, items: {type: object, properties: {encrypted: {type: boolean}, sizeGb: {type: number}}}}
                  filter: &filter
                    type: object
                    properties:
                      resourceId: *text
                      resourceIdRef: &ref {type: object, required: [name], properties: {name: *text, policy: {type: object, properties: {resolve: *text}}}}
                  keysSecretRef: {type: array, items: {type: object, required: [key, name, namespace], properties: {key: *text, name: *text, namespace: *text}}}
                  mtu: *text
                  mtuRef: *ref
                  nodeCount: {type: number}
                  oauthScope: *text
                  region: *text
                  resourceArn: *text
                  resourceArnRef: *ref
                  route: *text
                  routeRef: *ref
                  zone: *text
                  zoneRef: *ref
              initProvider: {type: object, properties: {filter: *filter, nodeCount: {type: number}}}
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties: {lastTransitionTime: {type: string, format: date-time}, reason: *text, status: *text, type: *text}
              atProvider: {type: object, properties: {id: *text}}

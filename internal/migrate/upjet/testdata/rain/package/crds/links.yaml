apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: links.net.rain.m.example.com}
spec:
  group: net.rain.m.example.com
  scope: Namespaced
  names: {kind: Link, plural: links}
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
                  peer: *text
                  peerRef: {type: object, required: [name], properties: {name: *text, namespace: *text, policy: {type: object, properties: {resolve: *text}}}}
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

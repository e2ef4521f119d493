apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resources.net.rain.example.com}
spec:
  group: net.rain.example.com
  scope: Cluster
  names: {kind: Resource, plural: resources}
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
                  path: *text
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties: {lastTransitionTime: {type: string, format: date-time}, reason: *text, status: *text, type: *text}
              atProvider: {type: object, properties: {arn: *text, id: *text, mtu1G: *text, zone: *text}}

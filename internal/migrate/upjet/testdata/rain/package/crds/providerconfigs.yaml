apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: providerconfigs.rain.example.com}
spec:
  group: rain.example.com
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
            required: [credentials]
            properties:
              credentials: &login
                type: object
                required: [source]
                properties:
                  source: {type: string, enum: [Secret, Environment]}
                  env: {type: object, required: [name], properties: {name: &text {type: string}}}
              fallback: *login
              skip_tls_check: {type: boolean}
          status:
            type: object
            properties:
              users: {type: integer, format: int64}
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties: {lastTransitionTime: {type: string, format: date-time}, reason: *text, status: *text, type: *text}

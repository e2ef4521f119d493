apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: providerconfigusages.rain.example.com}
spec:
  group: rain.example.com
  scope: Cluster
  names: {kind: ProviderConfigUsage, plural: providerconfigusages}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          providerConfigRef: {type: object, required: [name], properties: {name: &text {type: string}}}
          resourceRef: {type: object, required: [apiVersion, kind, name], properties: {apiVersion: *text, kind: *text, name: *text}}

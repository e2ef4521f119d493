# The usage of a namespaced ProviderConfig. Before v2.3, the type that it embeds has a package of its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: providerconfigusages.rain.m.example.com}
spec:
  group: rain.m.example.com
  scope: Namespaced
  names: {kind: ProviderConfigUsage, plural: providerconfigusages}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          providerConfigRef: {type: object, required: [kind, name], properties: {kind: &text {type: string}, name: *text}}
          resourceRef: {type: object, required: [apiVersion, kind, name], properties: {apiVersion: *text, kind: *text, name: *text}}

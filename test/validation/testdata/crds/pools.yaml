# What only the server's own steps catch: limits on the name, a rule on the
# whole object, the scale subresource, and a status that is not a subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.rules.example.com}
spec:
  group: rules.example.com
  scope: Cluster
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name.startsWith(self.spec.prefix)
          messageExpression: "'the name must start with `' + self.spec.prefix + '`'"
          reason: FieldValueForbidden
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 12}}}
          spec:
            type: object
            default: {}
            properties:
              prefix: {type: string, maxLength: 20, default: pool}
              size: {type: integer}
          status:
            type: object
            properties:
              size: {type: integer, maximum: 10}
              selector: {type: string}

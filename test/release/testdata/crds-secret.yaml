# Whether its spec may be left out when it is zero depends on the type of passwordSecret.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Login, plural: logins}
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
            required: [passwordSecret]
            properties:
              passwordSecret:
                type: object
                required: [key]
                properties: {key: {type: string}, name: {type: string}, optional: {type: boolean}}

# A Crossplane managed resource, with a reference and a secret.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.cloud.example.com
spec:
  group: cloud.example.com
  scope: Cluster
  names:
    kind: Database
    plural: databases
    singular: database
    categories: [crossplane, managed]
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A Database is a hosted SQL server.
        type: object
        required: [spec]
        properties:
          spec:
            description: The desired state of a Database.
            type: object
            required: [forProvider]
            x-kubernetes-validations:
            - rule: has(self.forProvider.region) || (has(self.initProvider) && has(self.initProvider.region))
              message: spec.forProvider.region is a required parameter
            properties:
              forProvider:
                description: The database that should exist.
                type: object
                properties:
                  region:
                    description: Where it runs.
                    type: string
                  storageGb:
                    description: The size of its disk.
                    type: number
                  backup:
                    description: When to take backups.
                    type: array
                    items:
                      type: object
                      properties:
                        schedule:
                          description: A cron expression.
                          type: string
                        retainDays:
                          description: How long to keep each one.
                          type: number
                  networkId:
                    description: The network that it is reachable from.
                    type: string
                  networkIdRef:
                    description: Reference to a Network to populate networkId.
                    type: object
                    required: [name]
                    properties:
                      name:
                        description: The target's name.
                        type: string
                      policy:
                        description: When and how strictly to resolve.
                        type: object
                        properties:
                          resolution:
                            description: Whether a missing target is an error.
                            type: string
                            default: Required
                            enum: [Required, Optional]
                          resolve:
                            description: Whether to resolve again once the field is set.
                            type: string
                            enum: [Always, IfNotPresent]
                  networkIdSelector:
                    description: Selector for a Network to populate networkId.
                    type: object
                    properties:
                      matchControllerRef:
                        description: Picks only objects with the same controller.
                        type: boolean
                      matchLabels:
                        description: Picks only objects with these labels.
                        type: object
                        additionalProperties:
                          type: string
                      policy:
                        description: When and how strictly to resolve.
                        type: object
                        properties:
                          resolution:
                            description: Whether a missing target is an error.
                            type: string
                            default: Required
                            enum: [Required, Optional]
                          resolve:
                            description: Whether to resolve again once the field is set.
                            type: string
                            enum: [Always, IfNotPresent]
                  passwordSecretRef:
                    description: The administrator's password.
                    type: object
                    required: [key, name, namespace]
                    properties:
                      key:
                        description: The key in the Secret.
                        type: string
                      name:
                        description: The Secret's name.
                        type: string
                      namespace:
                        description: The Secret's namespace.
                        type: string
              initProvider:
                description: Settings that apply only when it is created.
                type: object
                properties:
                  region:
                    description: Where it runs.
                    type: string
                  storageGb:
                    description: The size of its disk.
                    type: number
                  backup:
                    description: When to take backups.
                    type: array
                    items:
                      type: object
                      properties:
                        schedule:
                          description: A cron expression.
                          type: string
                        retainDays:
                          description: How long to keep each one.
                          type: number
                  networkId:
                    description: The network that it is reachable from.
                    type: string
                  networkIdRef:
                    description: Reference to a Network to populate networkId.
                    type: object
                    required: [name]
                    properties:
                      name:
                        description: The target's name.
                        type: string
                      policy:
                        description: When and how strictly to resolve.
                        type: object
                        properties:
                          resolution:
                            description: Whether a missing target is an error.
                            type: string
                            default: Required
                            enum: [Required, Optional]
                          resolve:
                            description: Whether to resolve again once the field is set.
                            type: string
                            enum: [Always, IfNotPresent]
                  networkIdSelector:
                    description: Selector for a Network to populate networkId.
                    type: object
                    properties:
                      matchControllerRef:
                        description: Picks only objects with the same controller.
                        type: boolean
                      matchLabels:
                        description: Picks only objects with these labels.
                        type: object
                        additionalProperties:
                          type: string
                      policy:
                        description: When and how strictly to resolve.
                        type: object
                        properties:
                          resolution:
                            description: Whether a missing target is an error.
                            type: string
                            default: Required
                            enum: [Required, Optional]
                          resolve:
                            description: Whether to resolve again once the field is set.
                            type: string
                            enum: [Always, IfNotPresent]
                  passwordSecretRef:
                    description: The administrator's password.
                    type: object
                    required: [key, name, namespace]
                    properties:
                      key:
                        description: The key in the Secret.
                        type: string
                      name:
                        description: The Secret's name.
                        type: string
                      namespace:
                        description: The Secret's namespace.
                        type: string
              deletionPolicy:
                description: What happens to the external resource when this object is deleted.
                type: string
                default: Delete
                enum: [Orphan, Delete]
              managementPolicies:
                description: What the provider may do to the external resource.
                type: array
                default: ['*']
                items:
                  type: string
                  enum: [Observe, Create, Update, Delete, LateInitialize, '*']
              providerConfigRef:
                description: The ProviderConfig with the credentials to use.
                default:
                  name: default
                type: object
                required: [name]
                properties:
                  name:
                    description: The target's name.
                    type: string
                  policy:
                    description: When and how strictly to resolve.
                    type: object
                    properties:
                      resolution:
                        description: Whether a missing target is an error.
                        type: string
                        default: Required
                        enum: [Required, Optional]
                      resolve:
                        description: Whether to resolve again once the field is set.
                        type: string
                        enum: [Always, IfNotPresent]
              writeConnectionSecretToRef:
                description: Where to write the connection details.
                type: object
                required: [name, namespace]
                properties:
                  name:
                    description: The Secret's name.
                    type: string
                  namespace:
                    description: The Secret's namespace.
                    type: string
          status:
            description: The observed state of a Database.
            type: object
            properties:
              atProvider:
                description: The database as the provider reports it.
                type: object
                properties:
                  id:
                    description: The database's identifier.
                    type: string
                  region:
                    description: Where it runs.
                    type: string
                  storageGb:
                    description: The size of its disk.
                    type: number
                  backup:
                    description: When to take backups.
                    type: array
                    items:
                      type: object
                      properties:
                        schedule:
                          description: A cron expression.
                          type: string
                        retainDays:
                          description: How long to keep each one.
                          type: number
                  networkId:
                    description: The network that it is reachable from.
                    type: string
                  endpointUrl:
                    description: Where clients connect.
                    type: string
              observedGeneration:
                description: The generation that was last acted on.
                type: integer
                format: int64
              conditions:
                description: Whether the resource is synced and ready.
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time

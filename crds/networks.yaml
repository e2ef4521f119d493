# The managed resource that a Database refers to.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networks.cloud.example.com
spec:
  group: cloud.example.com
  scope: Cluster
  names:
    kind: Network
    plural: networks
    singular: network
    categories: [crossplane, managed]
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A Network is a private address range.
        type: object
        required: [spec]
        properties:
          spec:
            description: The desired state of a Network.
            type: object
            required: [forProvider]
            x-kubernetes-validations:
            - rule: has(self.forProvider.cidrBlock) || (has(self.initProvider) && has(self.initProvider.cidrBlock))
              message: spec.forProvider.cidrBlock is a required parameter
            properties:
              forProvider:
                description: The network that should exist.
                type: object
                properties:
                  cidrBlock:
                    description: The addresses that it hands out.
                    type: string
              initProvider:
                description: Settings that apply only when it is created.
                type: object
                properties:
                  cidrBlock:
                    description: The addresses that it hands out.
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
            description: The observed state of a Network.
            type: object
            properties:
              atProvider:
                description: The network as the provider reports it.
                type: object
                properties:
                  id:
                    description: The network's identifier.
                    type: string
                  cidrBlock:
                    description: The addresses that it hands out.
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

apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: apps.platform.example.com
spec:
  group: platform.example.com
  names: {kind: App, plural: apps}
  versions:
  - name: v1
    served: true
    referenceable: true
    subresources:
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema: &schema
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              image: {type: string}
              replicas: {type: integer, default: 1}
          status:
            type: object
            properties:
              replicas: {type: integer}
  - {name: v1beta1, served: false, referenceable: false, schema: *schema}
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: fleets.platform.example.com
spec:
  group: platform.example.com
  scope: Cluster
  names: {kind: Fleet, plural: fleets}
  defaultCompositionUpdatePolicy: Manual
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              zones: {type: array, items: {type: string}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: teams.platform.example.com
spec:
  group: platform.example.com
  scope: Namespaced
  names: {kind: Team, plural: teams}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}

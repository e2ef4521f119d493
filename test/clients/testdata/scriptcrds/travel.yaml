# A status subresource, defaults at every depth, selectable fields, and a plural that client-go would not guess.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: journeys.travel.example.com}
spec:
  group: travel.example.com
  scope: Namespaced
  names: {kind: Journey, plural: journeys}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    selectableFields: [{jsonPath: .spec.class}, {jsonPath: .spec.seats}, {jsonPath: .spec.booked}, {jsonPath: .status.phase}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              class: {type: string, default: second, enum: [first, second]}
              seats: {type: integer, minimum: 1}
              booked:
                type: boolean
                x-kubernetes-validations: [{rule: self || !oldSelf, message: a booking stays}]
              meals:
                type: array
                items: {type: object, properties: {dish: {type: string}, hot: {type: boolean, default: true}}}
              stops:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [town]
                items:
                  type: object
                  required: [town]
                  properties: {town: {type: string}, minutes: {type: integer, default: 2}}
          status:
            type: object
            default: {phase: Planned}
            properties:
              phase: {type: string}
              delay: {type: integer, minimum: 0}
              passed: {type: array, x-kubernetes-list-type: set, items: {type: string}}
---
# Neither the subresource nor a namespace. Kubernetes has a Status of its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: statuses.travel.example.com}
spec:
  group: travel.example.com
  scope: Cluster
  names: {kind: Status, plural: statuses}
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
            properties:
              class: {type: string, default: second, enum: [first, second]}
              seats: {type: integer, minimum: 1}
          status:
            type: object
            properties:
              phase: {type: string}

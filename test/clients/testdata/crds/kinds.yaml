# A group with dashes, an irregular plural, and what an apply configuration could lose.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: people.time-sheet.example.com}
spec:
  group: time-sheet.example.com
  scope: Namespaced
  names: {kind: Person, plural: people}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.desks, statusReplicasPath: .status.desks}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              title: {type: string}
              withTitle: {type: boolean}
              desks: {type: integer, format: int32}
              'a,b': {type: string}
              days: {type: array, default: [monday], items: {type: string}}
              leave: {type: integer, nullable: true, default: 25}
              shifts:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, site]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    site: {type: string, default: main}
                    hours: {type: integer}
          status:
            type: object
            properties:
              phase: {type: string}
              desks: {type: integer, format: int32}
---
# A second group with that first label, and a cluster-scoped kind that is a Go keyword.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: packages.time-sheet.example.org}
spec:
  group: time-sheet.example.org
  scope: Cluster
  names: {kind: Package, listKind: Parcels, plural: packages}
  versions:
  - name: stable-1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {title: {type: string}}}
          status: {type: object, properties: {phase: {type: string}}}
---
# A kind whose Go type has another name.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resources.time-sheet.example.org}
spec:
  group: time-sheet.example.org
  scope: Namespaced
  names: {kind: Resource, plural: resources}
  versions:
  - name: stable-1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {title: {type: string}}}
          status: {type: object, properties: {phase: {type: string}}}

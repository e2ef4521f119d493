# Two kinds of one name. machine is a list in the south, and in the north's older version.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.north.example.com
spec:
  group: north.example.com
  scope: Cluster
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer}
              machine:
                type: array
                items: {type: object, properties: {diskSize: {type: integer}}}
  - name: v2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer}
              machine: {type: object, properties: {diskSize: {type: integer}}}
              pathPrefix: {type: string}
              tls.verify: {type: boolean}
              zones: {type: array, items: {type: string, maxLength: 5}}
              owner:
                type: object
                properties: {kind: {type: string}, name: {type: string}, port: {type: integer}}
              selector:
                type: object
                properties:
                  matchLabels: {type: object, additionalProperties: {type: string}}
              volumes:
                type: object
                additionalProperties: {type: object, properties: {claim: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.south.example.com
spec:
  group: south.example.com
  scope: Cluster
  names: {kind: Pool, plural: pools}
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
              size:
                type: integer
                x-kubernetes-validations:
                - {rule: self % 2 == 1, message: "a quorum needs an odd size: 1, 3 or 5"}
              machine:
                type: array
                items:
                  type: object
                  properties:
                    diskSize: {type: integer}
                    ingress:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name: {type: string}
                          port: {type: integer}
                          match: {type: string, enum: [Exact, PathPrefix]}

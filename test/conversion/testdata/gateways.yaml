# Gateway has each sort of change between versions. Route's hub is one of
# Gateway's spokes, and Policy has one version.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gateways.edge.example.com
spec:
  group: edge.example.com
  scope: Namespaced
  names: {kind: Gateway, plural: gateways}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              class: {type: string}
              legacy: {type: string}
              hostname: {type: string}
              timeout: {type: string}
              weight: {type: number}
              limit: {type: integer}
              since: {type: string}
              target: {x-kubernetes-int-or-string: true}
              options: {type: object, x-kubernetes-preserve-unknown-fields: true}
              headers:
                type: array
                items: {type: object, required: [name, value], properties: {name: {type: string}, value: {type: string}}}
              tls:
                type: array
                items: {type: object, properties: {secret: {type: string}, cipher: {type: string}}}
              listeners:
                type: array
                items: {type: object, properties: {name: {type: string}, port: {type: integer}}}
              backends:
                type: array
                items: {type: object, properties: {host: {type: string}, port: {type: integer}}}
              pools:
                type: array
                items: {type: object, required: [id], properties: {id: {type: string}, name: {type: string}, size: {type: integer}}}
              zones:
                type: object
                additionalProperties: {type: object, properties: {share: {type: integer}}}
              probe: {type: object, properties: {path: {type: string}}}
          status:
            type: object
            properties:
              address: {type: string}
  - name: v1beta1
    served: true
    storage: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              class: {type: string}
              preview: {type: boolean}
  - name: v1
    served: true
    storage: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              class: {type: string}
              host: {type: string}
              ttl: {type: integer, nullable: true}
              timeout: {type: integer}
              weight: {type: integer}
              limit: {type: integer, format: int32}
              since: {type: string, format: date-time}
              target: {type: integer}
              options: {type: object, properties: {retries: {type: integer}}}
              headers: {type: object, additionalProperties: {type: string}}
              tls: {type: object, properties: {secret: {type: string}, mode: {type: string}}}
              listeners:
                type: array
                items: {type: object, properties: {name: {type: string}, port: {type: integer}, protocol: {type: string}}}
              backends:
                type: array
                items: {type: object, properties: {host: {type: string}, port: {type: integer}, zone: {type: string}}}
              pools:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [id]
                items:
                  type: object
                  required: [id]
                  properties: {id: {type: string}, name: {type: string}, size: {type: integer}, spot: {type: boolean}}
              zones:
                type: object
                additionalProperties: {type: object, properties: {share: {type: integer}, drained: {type: boolean}}}
              probe: {type: object, required: [path, port], properties: {path: {type: string}, port: {type: integer}}}
          status:
            type: object
            properties:
              address: {type: string}
              attached: {type: integer}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.edge.example.com
spec:
  group: edge.example.com
  scope: Namespaced
  names: {kind: Route, plural: routes}
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema: &route
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {path: {type: string}}}
  - {name: v1beta1, served: true, storage: true, schema: *route}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policies.edge.example.com
spec:
  group: edge.example.com
  scope: Cluster
  names: {kind: Policy, plural: policies}
  versions:
  - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}

# A composite of Crossplane v2. It has a forProvider, as a managed resource does.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: apps.platform.example.com}
spec:
  group: platform.example.com
  names: {kind: App, plural: apps}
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
            required: [zone, cpus]
            properties:
              zone: {type: string}
              cpus: {type: integer}
              forProvider: {type: object, properties: {tier: {type: string}}}
          status:
            type: object
            properties:
              serverId: {type: string}
              database:
                type: object
                required: [host, port]
                properties: {host: {type: string}, port: {type: integer}, ready: {type: boolean}}
---
# A composite of Crossplane v1, with its claim.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xqueues.platform.example.com}
spec:
  group: platform.example.com
  names: {kind: XQueue, plural: xqueues}
  claimNames: {kind: Queue, plural: queues}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}

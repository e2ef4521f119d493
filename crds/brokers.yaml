# A cluster-scoped kind, with a listKind of its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: brokers.messaging.example.com
spec:
  group: messaging.example.com
  scope: Cluster
  names:
    kind: Broker
    listKind: BrokerCollection
    plural: brokers
    singular: broker
    categories: [messaging]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A Broker is a message server that hosts queues for all namespaces.
        type: object
        required: [spec]
        properties:
          spec:
            description: The broker that should exist.
            type: object
            required: [host]
            properties:
              host:
                description: The name that clients connect to.
                type: string
                format: hostname
              listeners:
                description: The ports that the broker listens on.
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  description: One port and its protocol.
                  type: object
                  required: [name, port]
                  properties:
                    name:
                      description: The listener's name.
                      type: string
                      pattern: ^[a-z][a-z0-9-]*$
                    port:
                      description: A port's number, or its name.
                      x-kubernetes-int-or-string: true
                    protocol:
                      description: What clients speak on this port.
                      type: string
                      enum: [amqp, mqtt, stomp]
                      default: amqp
              tls:
                description: The broker's certificate.
                type: object
                oneOf:
                - required: [secretName]
                - required: [selfSigned]
                properties:
                  secretName:
                    description: A Secret that holds it.
                    type: string
                  selfSigned:
                    description: Makes the broker sign its own.
                    type: object
                  caBundle:
                    description: The authorities that sign clients' certificates.
                    type: string
                    format: byte
              highWatermark:
                description: The share of memory at which publishers are slowed down.
                type: number
                minimum: 0
                maximum: 1
              resources:
                description: The processor time and memory of each server.
                type: object
                properties:
                  limits:
                    type: object
                    additionalProperties: &quantity
                      x-kubernetes-int-or-string: true
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  requests:
                    type: object
                    additionalProperties: *quantity
              plugins:
                description: Each plugin's settings, by its name.
                type: object
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
              extraObjects:
                description: Objects to create beside the broker.
                type: array
                items:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
          status:
            description: The broker as last seen.
            type: object
            properties:
              phase:
                description: Where the broker is in its life.
                type: string
                enum: [Pending, Running, Draining]
              startedAt:
                description: When it last started.
                type: string
                format: date-time

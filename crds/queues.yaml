# A namespaced kind with two versions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.messaging.example.com
spec:
  group: messaging.example.com
  scope: Namespaced
  names:
    kind: Queue
    plural: queues
    singular: queue
    shortNames: [mq]
    categories: [messaging]
  versions:
  - name: v1alpha1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: messaging.example.com/v1alpha1 Queue is deprecated; use v1.
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A Queue holds messages until a consumer takes them.
        type: object
        required: [spec]
        properties:
          spec:
            description: The queue that should exist.
            type: object
            required: [brokerName]
            properties:
              brokerName:
                description: The Broker that hosts the queue.
                type: string
                minLength: 1
                maxLength: 63
              durable:
                description: Whether messages outlive a restart of the broker.
                type: boolean
                default: true
              partitions:
                description: How many consumers can read at once.
                type: integer
                format: int32
                default: 1
                minimum: 1
                maximum: 256
              deadLetter:
                description: Where undeliverable messages go. Only the first entry counts.
                type: array
                items:
                  type: object
                  required: [queueName]
                  properties:
                    queueName:
                      description: The Queue that receives them.
                      type: string
                    maxAttempts:
                      description: How often delivery is tried first.
                      type: integer
                      format: int32
          status:
            description: The queue as last seen.
            type: object
            properties:
              url:
                description: Where clients connect.
                type: string
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.partitions
        statusReplicasPath: .status.partitions
    selectableFields:
    - jsonPath: .spec.brokerName
    additionalPrinterColumns:
    - name: Broker
      type: string
      jsonPath: .spec.brokerName
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: URL
      type: string
      priority: 1
      jsonPath: .status.url
    schema:
      openAPIV3Schema:
        description: A Queue holds messages until a consumer takes them.
        type: object
        required: [spec]
        properties:
          spec:
            description: The queue that should exist.
            type: object
            required: [brokerName]
            x-kubernetes-validations:
            - rule: self.delivery != 'ExactlyOnce' || self.durable
              message: ExactlyOnce delivery needs a durable queue
              fieldPath: .durable
            properties:
              brokerName:
                description: The Broker that hosts the queue.
                type: string
                minLength: 1
                maxLength: 63
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: a queue cannot move to another broker
              durable:
                description: Whether messages outlive a restart of the broker.
                type: boolean
                default: true
              partitions:
                description: How many consumers can read at once.
                type: integer
                format: int32
                default: 1
                minimum: 1
                maximum: 256
              delivery:
                description: How often a message may reach a consumer.
                type: string
                enum: [AtMostOnce, AtLeastOnce, ExactlyOnce]
                default: AtLeastOnce
              ttlSeconds:
                description: How long a message is kept. Null keeps it for ever.
                type: integer
                nullable: true
                default: 86400
                minimum: 0
              maxSize:
                description: How much the queue may hold, such as 512Mi.
                x-kubernetes-int-or-string: true
                anyOf:
                - type: integer
                - type: string
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
              deadLetter:
                description: Where undeliverable messages go.
                type: object
                required: [queueName]
                properties:
                  queueName:
                    description: The Queue that receives them.
                    type: string
                  maxAttempts:
                    description: How often delivery is tried first.
                    type: integer
                    format: int32
              routingKeys:
                description: The keys that the queue receives. An empty list receives nothing.
                type: array
                default: ['#']
                maxItems: 64
                x-kubernetes-list-type: set
                items:
                  type: string
                  maxLength: 255
              consumerSelector:
                description: The pods that may read from the queue.
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    type: object
                    additionalProperties:
                      type: string
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          type: array
                          items:
                            type: string
              arguments:
                description: Settings that are passed to the broker. Any others than these are passed as they are.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  x-max-priority:
                    description: The highest priority that a message can have.
                    type: integer
                    format: int32
          status:
            description: The queue as last seen.
            type: object
            properties:
              url:
                description: Where clients connect.
                type: string
              partitions:
                description: How many partitions exist.
                type: integer
                format: int32
              conditions:
                description: The queue's conditions.
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum: ['True', 'False', Unknown]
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

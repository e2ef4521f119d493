# A Widget that grows in three steps. A line's comment says in which step it comes or goes.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
                secretRef:
                  type: object
                  properties:
                    title: {type: string}
                    port: {type: integer} # step 2
                configRef:
                  type: object
                  required: [port] # step 3
                  properties:
                    title: {type: string}
                    port: {type: string, default: http} # step 3
                ref:
                  type: object
                  properties:
                    id: {type: string}
                    parent: {type: object, properties: {id: {type: string}}} # step 2
                other: &other
                  type: object
                  properties:
                    ref: {type: object, properties: {id: {type: string}}}
                since:
                  type: string
                  format: date-time # until step 2
                selector:
                  type: object
                  properties:
                    namespace: {type: string} # step 2
                    matchLabels: {type: object, additionalProperties: {type: string}}
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required: [key, operator]
                        properties:
                          key: {type: string}
                          operator: {type: string}
                          values: {type: array, items: {type: string}}
                          weight: {type: integer} # step 3
                tolerations:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true # step 3
                    properties:
                      key: {type: string}
                      operator: {type: string}
                      value: {type: string}
                      effect: {type: string}
                      tolerationSeconds: {type: integer, format: int64}
            status:
              type: object
              properties:
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      lastTransitionTime: {type: string, format: date-time}
                      observedGeneration: {type: integer, format: int64}
                      severity: {type: string} # step 2
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                other: *other
                secretRef:
                  type: object
                  properties:
                    title: {type: string}
                    port: {type: boolean} # step 3

# Parts that --reuse-k8s gives the types of Kubernetes, which add and drop empty values.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: workloads.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Workload, plural: workloads}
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
              selector:
                type: object
                properties:
                  matchLabels: {type: object, additionalProperties: &text {type: string}}
                  matchExpressions:
                    type: array
                    items: {type: object, required: [key, operator], properties: {key: *text, operator: *text, values: &texts {type: array, items: *text}}}
              tolerations:
                type: array
                items: {type: object, properties: {effect: *text, key: *text, operator: *text, value: *text, tolerationSeconds: &int64 {type: integer, format: int64}}}
              containers:
                type: array
                items:
                  type: object
                  properties:
                    name: *text
                    image: *text
                    imagePullPolicy: *text
                    args: *texts
                    command: *texts
                    workingDir: *text
                    terminationMessagePath: *text
                    terminationMessagePolicy: *text
                    stdin: &flag {type: boolean}
                    stdinOnce: *flag
                    tty: *flag
                    ports:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [containerPort, protocol]
                      items:
                        type: object
                        required: [containerPort]
                        properties:
                          containerPort: &int32 {type: integer, format: int32}
                          hostPort: *int32
                          hostIP: *text
                          name: *text
                          protocol: {type: string, default: TCP}
                    resources:
                      type: object
                      properties:
                        limits: &quantities
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        requests: *quantities
                    volumeMounts:
                      type: array
                      items: {type: object, required: [mountPath, name], properties: {mountPath: *text, name: *text, readOnly: *flag, subPath: *text}}
          status:
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time}
                    message: *text
                    observedGeneration: *int64
                    reason: *text
                    status: {type: string, enum: ["True", "False", Unknown]}
                    type: *text

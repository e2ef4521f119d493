# A cluster-scoped resource with references of every form, at every depth.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: servers.compute.sky.example.com}
spec:
  group: compute.sky.example.com
  scope: Cluster
  names: {kind: Server, plural: servers}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [forProvider]
            properties:
              deletionPolicy: {type: string, default: Delete, enum: [Orphan, Delete]}
              managementPolicies: {type: array, default: ['*'], items: {type: string}}
              providerConfigRef: &ref
                type: object
                required: [name]
                properties: &refFields
                  name: &text {type: string}
                  policy: &policy
                    type: object
                    properties:
                      resolution: {type: string, default: Required, enum: [Required, Optional]}
                      resolve: {type: string, enum: [Always, IfNotPresent]}
              providerRef: *ref
              forProvider:
                type: object
                required: [zone]
                properties: &parameters
                  cpuCount: {type: number}
                  enableK8SApi: {type: boolean}
                  hugepageSize1G: {type: number}
                  labels: {type: object, x-kubernetes-map-type: granular, additionalProperties: *text}
                  metadata: {type: object, additionalProperties: *text}
                  tags: {type: array, items: *text}
                  imageId: *text
                  imageIdRef: {type: object, required: [name], properties: *refFields, description: Reference to a Image in images to populate imageId.}
                  imageIdSelector:
                    description: Selector for a Image in images to populate imageId.
                    type: object
                    properties: &selectorFields
                      matchControllerRef: {type: boolean}
                      matchLabels: {type: object, additionalProperties: *text}
                      policy: *policy
                  firewallIds: {type: array, items: *text}
                  firewallRefs: {type: array, items: *ref, description: References to Firewall in network to populate firewallIds.}
                  firewallSelector: {type: object, properties: *selectorFields, description: Selector for a list of Firewall in network to populate firewallIds.}
                  disk:
                    type: array
                    items:
                      type: object
                      required: [encrypted]
                      properties:
                        index: &index
                          description: This is an injected field, so that lists merge.
                          type: string
                          default: "0"
                        encrypted: {type: boolean}
                        shared: {type: boolean}
                        sizeGb: {type: number}
                        kmsKey: *text
                        kmsKeyRef: {type: object, required: [name], properties: *refFields, description: Reference to a Key in kms to populate kmsKey.}
                        kmsKeySelector: {type: object, properties: *selectorFields, description: Selector for a Key in kms to populate kmsKey.}
                        passphraseSecretRef: &secret
                          type: object
                          required: [key, name, namespace]
                          properties: {key: *text, name: *text, namespace: *text}
                  placement:
                    type: object
                    properties:
                      rack: *text
                      ruleNumber: {type: number}
                      ruleNumberRef: {type: object, required: [name], properties: *refFields, description: Reference to a Firewall in network to populate ruleNumber.}
                      ruleNumberSelector: {type: object, properties: *selectorFields, description: Selector for a Firewall in network to populate ruleNumber.}
                  ports:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        guard: *text
                        guardRef: {type: object, required: [name], properties: *refFields, description: Says which firewall guards the port.}
                        guardSelector: {type: object, properties: *selectorFields, description: Picks that firewall.}
                  login: &login
                    type: object
                    properties: {tokenSecretRef: *secret}
                  rootPasswordSecretRef: *secret
                  zone: *text
              initProvider:
                type: object
                required: [rootPasswordSecretRef]
                properties: *parameters
          status:
            type: object
            properties:
              observedGeneration: {type: integer, format: int64}
              conditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time}
                    message: *text
                    observedGeneration: {type: integer, format: int64}
                    reason: *text
                    status: *text
                    type: *text
              atProvider:
                type: object
                properties:
                  id: *text
                  imageId: *text
                  login: *login
                  disk:
                    type: array
                    items:
                      type: object
                      properties: {index: *index, sizeGb: {type: number}}
                  networkInterface:
                    type: array
                    items:
                      type: object
                      properties: {ipv4Address: *text}

# What Crossplane adds to the schema of an XRD, for each scope and for claims.
# test/xrd holds it equal to what crossplane-runtime derives.
parts:
- &string {type: string}
- &strings {type: object, additionalProperties: *string}
- &root
  type: object
  required: [spec]
  properties:
    apiVersion: *string
    kind: *string
    metadata: {type: object, properties: {name: {type: string, maxLength: 63}}}
- &named {type: object, required: [name], properties: {name: *string}}
- &labelled {type: object, required: [matchLabels], properties: {matchLabels: *strings}}
- &composition
  compositionRef: {<<: *named, description: The Composition to use.}
  compositionSelector: {<<: *labelled, description: Picks the Composition by its labels.}
  compositionRevisionRef: {<<: *named, description: The revision of the Composition to use.}
  compositionRevisionSelector: {<<: *labelled, description: Picks the revision of the Composition by its labels.}
  compositionUpdatePolicy:
    description: Whether new revisions of the Composition are taken up by themselves.
    type: string
    enum: [Automatic, Manual]
- &resourceRefs
  description: The resources that this one is composed of.
  type: array
  x-kubernetes-list-type: atomic
  items:
    type: object
    required: [apiVersion, kind]
    properties: {apiVersion: *string, kind: *string, name: *string, namespace: *string}
# Crossplane 2 dropped this field. Objects from Crossplane 1 can have it.
- &publish
  description: The secret store entry that receives the connection details. Only Crossplane 1 knows this field.
  type: object
  required: [name]
  properties:
    name: *string
    configRef: {type: object, default: {name: default}, properties: {name: *string}}
    metadata: {type: object, properties: {labels: *strings, annotations: *strings, type: *string}}
- &conditions
  description: What Crossplane and its functions last observed.
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [type]
  items:
    type: object
    required: [lastTransitionTime, reason, status, type]
    properties:
      lastTransitionTime: {type: string, format: date-time}
      message: *string
      observedGeneration: {type: integer, format: int64}
      reason: *string
      status: *string
      type: *string
- &legacyStatus
  conditions: *conditions
  connectionDetails:
    description: When the connection details were last written.
    type: object
    properties: {lastPublishedTime: {type: string, format: date-time}}
  claimConditionTypes:
    description: The types of the conditions that are copied to the claim.
    type: array
    x-kubernetes-list-type: set
    items: *string
- &modernStatus
  conditions: *conditions
  crossplane:
    description: What Crossplane records for its own use.
    type: object
    properties:
      deletionPolicy:
        description: How the composed resources go when this one is deleted.
        type: string
        enum: [Background, Foreground, Pipeline]
- &settings {description: The settings that are meant for Crossplane itself., type: object}
- &synced {name: SYNCED, type: string, jsonPath: ".status.conditions[?(@.type=='Synced')].status"}
- &ready {name: READY, type: string, jsonPath: ".status.conditions[?(@.type=='Ready')].status"}
- &responsive {name: RESPONSIVE, type: string, jsonPath: ".status.conditions[?(@.type=='Responsive')].status"}
- &age {name: AGE, type: date, jsonPath: .metadata.creationTimestamp}
- &modernColumns
  - *synced
  - *ready
  - *responsive
  - {name: COMPOSITION, type: string, jsonPath: .spec.crossplane.compositionRef.name}
  - {name: COMPOSITIONREVISION, type: string, jsonPath: .spec.crossplane.compositionRevisionRef.name, priority: 1}
  - *age

Cluster:
  root: *root
  spec:
    crossplane:
      <<: *settings
      properties:
        <<: *composition
        resourceRefs: *resourceRefs
  status: *modernStatus
  columns: *modernColumns

Namespaced:
  root: *root
  spec:
    crossplane:
      <<: *settings
      properties:
        <<: *composition
        resourceRefs:
          <<: *resourceRefs
          items:
            type: object
            required: [apiVersion, kind]
            properties: {apiVersion: *string, kind: *string, name: *string}
  status: *modernStatus
  columns: *modernColumns

LegacyCluster:
  root: *root
  spec:
    <<: *composition
    resourceRefs: *resourceRefs
    publishConnectionDetailsTo: *publish
    claimRef:
      description: The claim that this composite was made for.
      type: object
      required: [apiVersion, kind, name, namespace]
      properties: {apiVersion: *string, kind: *string, name: *string, namespace: *string}
    writeConnectionSecretToRef:
      description: The Secret that receives the connection details.
      type: object
      required: [name, namespace]
      properties: {name: *string, namespace: *string}
  status: *legacyStatus
  columns:
  - *synced
  - *ready
  - *responsive
  - {name: COMPOSITION, type: string, jsonPath: .spec.compositionRef.name}
  - {name: COMPOSITIONREVISION, type: string, jsonPath: .spec.compositionRevisionRef.name, priority: 1}
  - *age

Claim:
  root: *root
  spec:
    <<: *composition
    publishConnectionDetailsTo: *publish
    compositeDeletePolicy:
      description: Whether deleting the claim waits for its composite to go.
      type: string
      enum: [Background, Foreground]
    resourceRef:
      description: The composite that fulfils this claim.
      type: object
      required: [apiVersion, kind, name]
      properties: {apiVersion: *string, kind: *string, name: *string}
    writeConnectionSecretToRef: {<<: *named, description: The Secret in the claim's namespace that receives the connection details.}
  status: *legacyStatus
  columns:
  - *synced
  - *ready
  - {name: CONNECTION-SECRET, type: string, jsonPath: .spec.writeConnectionSecretToRef.name}
  - *age

apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xbuckets.platform.example.com
spec:
  group: platform.example.com
  names: {kind: XBucket, plural: xbuckets, categories: [storage]}
  claimNames: {kind: Bucket, plural: buckets, shortNames: [bk]}
  connectionSecretKeys: [endpoint]
  defaultCompositeDeletePolicy: Foreground
  versions:
  - name: v1alpha1
    served: true
    referenceable: false
    deprecated: true
    deprecationWarning: Use v1.
    schema:
      openAPIV3Schema: {type: object}
  - name: v1
    served: true
    referenceable: true
    additionalPrinterColumns:
    - {name: Region, type: string, jsonPath: .spec.region}
    schema:
      openAPIV3Schema:
        description: A Bucket stores objects.
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name.size() > 2
        properties:
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 40}
          spec:
            description: The bucket that should exist.
            type: object
            required: [region]
            oneOf: [{required: [retentionDays]}, {required: [versioned]}]
            properties:
              region: {type: string, enum: [eu, us]}
              retentionDays: {type: integer, minimum: 1}
              versioned: {type: boolean}
          status:
            type: object
            properties:
              endpoint: {type: string}

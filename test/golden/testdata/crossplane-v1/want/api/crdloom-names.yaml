# The Go names and types that crdloom has chosen, and keeps to. Commit this file.
# To rename a type, edit its name. To rename a field or a constant, edit its line.
# Delete a line or an entry to have it chosen afresh.
version: 1
naming: upjet
crossplane: v1

upjetGroups:
  sky.example.com:
    kinds:
      v1/Bucket: bucket-30c1
    types:
      bucket-30c1:
        name: Bucket
        for: v1/Bucket
        list: BucketList
        fields:
          spec: Spec bucket-spec-6362
          status: Status bucket-status-147e

      bucket-init-parameters-de73:
        name: BucketInitParameters
        for: v1/Bucket spec.initProvider

      bucket-observation-a8b6:
        name: BucketObservation
        for: v1/Bucket status.atProvider
        fields:
          id: ID *string

      bucket-parameters-59f4:
        name: BucketParameters
        for: v1/Bucket spec.forProvider
        fields:
          logBucket: LogBucket *string
          logBucketRef: LogBucketRef *github.com/crossplane/crossplane-runtime/apis/common/v1.Reference
          logBucketSelector: LogBucketSelector *github.com/crossplane/crossplane-runtime/apis/common/v1.Selector
          sizeGb: SizeGb *float64

      bucket-spec-6362:
        name: BucketSpec
        for: v1/Bucket spec
        fields:
          forProvider: ForProvider bucket-parameters-59f4

      bucket-status-147e:
        name: BucketStatus
        for: v1/Bucket status
        fields:
          atProvider: AtProvider bucket-observation-a8b6

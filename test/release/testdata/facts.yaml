version: 1
crossplane:
  resources:
  - {kind: Bucket, terraformType: sky_bucket}
  references:
  - {kind: Bucket, value: externalName}

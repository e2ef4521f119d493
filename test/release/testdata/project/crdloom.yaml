# Every key that the release knows.
version: 1

inputs:
  - http://crds.example.com/widgets.yaml
  - git+http://crds.example.com/repo//crds?ref=main
include: [example.com]
exclude: [v1alpha1]

targets:
  - types:
      output: api
      module: example.com/shop/api
      naming: path
      crossplane: none
      conversion: true
      markers: false
      clients: false
      reuseK8s: true
      validation: true
      shareTypes: true
  - types:
      output: managed
      module: example.com/shop/managed
      inputs: ["oci://crds.example.com/sky/buckets:v1"]
      include: [Bucket]
      exclude: []
      naming: upjet
      crossplane: v2
  - terraform:
      output: provider
      module: example.com/shop/provider
      provider: shop
  - docs:
      output: site
      format: markdown
      examples: [example.yaml]

groups:
  - {name: example.com, folder: shop}

initialisms: [OIDC]

overrides:
  - {kind: Gadget, name: Gizmo}
  - {kind: Widget, path: spec.colour, name: Color, typeName: Paint, constants: {red: Crimson}}
  - {kind: Widget, path: spec.ratio, type: example.com/money.Ratio, plainData: true}

crossplane:
  terraformSchema: schema.json
  resources:
    - {kind: "*", terraformPrefix: sky}
    - kind: Bucket
      terraformType: sky_bucket
      schemaVersion: 1
      terraformNames: {logBucket: logs}
      connectionDetails: [id]
      skipLateInit: [replicas]
  references:
    - {kind: Bucket, value: externalName}
    - {kind: Bucket, field: logBucket, value: status.atProvider.id, targetGroup: storage.sky.m.example.com, targetKind: Bucket, targetVersion: v1}

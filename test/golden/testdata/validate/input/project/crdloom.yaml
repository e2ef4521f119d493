version: 1
inputs: [../crds]
validate:
  manifests: [../good]
  format: github
  requireSchemas: true

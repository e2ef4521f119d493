# gen run generates every target below. Paths are relative to this file.
# gen schema prints this file's JSON Schema.
version: 1

inputs:
  - crds

# Pick by group, version or kind.
# include: [example.com]
# exclude: [v1alpha1]

targets:
  - types:
      output: apis
      names: crdloom-names.yaml
  # - docs:
  #     output: site
  # - terraform:
  #     output: provider

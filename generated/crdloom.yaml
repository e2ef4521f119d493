# yaml-language-server: $schema=../crdloom.schema.json
version: 1

inputs:
  - ../crds

targets:
  - types:
      output: api
      getters: true
      conversion: true
      clients: true
      validation: true
  - terraform:
      output: provider

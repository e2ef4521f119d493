# gen run generates every target below. Paths are relative to this file.
# To follow a new release of an API, replace its CRDs and run gen run.
version: 1

inputs:
  - crds/lamps
targets:
  - types:
      output: api
      naming: short
      names: crdloom-names.yaml
groups:
  - name: lamps.example.com
    folder: lamps

# gen run generates every target below. Paths are relative to this file.
# To add a kind, run gen migrate --include KIND. To follow a new release, run gen migrate --to VERSION.
version: 1

inputs:
  - crds/lamps
include:
  - lamps.example.com/v1/Lamp
targets:
  - types:
      output: api
      naming: short
      names: crdloom-names.yaml
sources:
  - module: example.com/lamps
    replacedBy: ./_lamps
    packages:
      - example.com/lamps/api/...
    output: api
    copies: crds/lamps
groups:
  - name: lamps.example.com
    folder: lamps

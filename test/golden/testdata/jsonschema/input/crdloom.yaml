version: 1
inputs: [widget.yaml]
targets:
  - jsonschema: {output: schemas}

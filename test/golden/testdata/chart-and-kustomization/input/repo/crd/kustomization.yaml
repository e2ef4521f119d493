resources: [widget.yaml]
patches:
- target: {kind: CustomResourceDefinition}
  patch: |
    - op: add
      path: /spec/versions/0/schema/openAPIV3Schema/properties/size
      value: {type: integer}

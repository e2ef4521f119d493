version: 1
inputs: [widget.yaml]
targets:
  - types: {output: api, module: example.com/shop/api, markers: false}
groups:
  - {name: example.com, folder: shop}
initialisms: [READY]
overrides:
  - {kind: Widget, name: Gadget}
  - {kind: Widget, path: spec.colour, name: Color, typeName: Paint, constants: {red: Crimson}}
  - {kind: Widget, path: spec.size, type: int64}

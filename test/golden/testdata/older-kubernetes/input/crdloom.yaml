version: 1
inputs: [widget.yaml]
targets:
  - types: {output: api, reuseK8s: true, kubernetes: 1.30}

apiVersion: v1
kind: List
items:
  - apiVersion: example.com/v2
    kind: Widget
    metadata: {name: no-such-version}
  - apiVersion: example.com/v1alpha1
    kind: Widget
    metadata: {name: not-served}
  - apiVersion: example.com/v1
    kind: Wigdet
    metadata: {name: misspelled}

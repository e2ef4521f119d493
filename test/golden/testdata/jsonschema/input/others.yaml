apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: loudwidgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: WIDGET, plural: loudwidgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}

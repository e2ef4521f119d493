# A reference's target that is installed in the cluster, and is never an input.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: images.images.sky.example.com}
spec:
  group: images.sky.example.com
  scope: Cluster
  names: {kind: Image, plural: images}
  versions:
  - name: v1beta3
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}

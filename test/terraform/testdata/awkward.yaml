# A kind that Windows takes for a device, whose fields have the names of the data source's own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: auxes.test.example.com}
spec:
  group: test.example.com
  scope: Cluster
  names: {kind: Aux, plural: auxes}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          yaml: {type: string}
          json: {type: string}
---
# A status that must be sent, which only the function can do.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: prns.status.random.example.com}
spec:
  group: status.random.example.com
  scope: Cluster
  names: {kind: Prn, plural: prns}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [status]
        properties:
          status: {type: object, nullable: true}
---
# Names that are too long for a file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nuls.a-very-long-label-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.a-very-long-label-bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb.a-very-long-label-ccccccccccccccccccccccccccccccccccccccccc.a-very-long-label-ddddddddddddddddddddddddddddddddddddddddd.com
spec:
  group: a-very-long-label-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.a-very-long-label-bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb.a-very-long-label-ccccccccccccccccccccccccccccccccccccccccc.a-very-long-label-ddddddddddddddddddddddddddddddddddddddddd.com
  scope: Cluster
  names: {kind: Nul, plural: nuls}
  versions:
  - name: v1-with-a-long-name
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object}

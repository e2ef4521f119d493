# An aggregated API, as its server would publish it. Survey is only ever read.
openapi: 3.0.0
info: {title: Orchard, version: v1}
paths:
  /apis/orchard.example.com/v1/trees:
    get: &trees
      x-kubernetes-group-version-kind: {group: orchard.example.com, version: v1, kind: Tree}
  /apis/orchard.example.com/v1/namespaces/{namespace}/trees: {post: *trees}
  /apis/orchard.example.com/v1/namespaces/{namespace}/trees/{name}/status: {put: *trees}
  /apis/orchard.example.com/v1/namespaces/{namespace}/trees/{name}/scale:
    put:
      x-kubernetes-group-version-kind: {group: autoscaling, version: v1, kind: Scale}
  /apis/orchard.example.com/v1/surveys/{name}:
    get:
      x-kubernetes-group-version-kind: {group: orchard.example.com, version: v1, kind: Survey}
components:
  schemas:
    com.example.orchard.v1.Tree:
      type: object
      x-kubernetes-group-version-kind: [{group: orchard.example.com, version: v1, kind: Tree}]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {default: {}, allOf: [$ref: "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"]}
        spec:
          type: object
          required: [variety]
          properties:
            variety: {type: string, default: ""}
            soil: {type: string, default: loam, enum: [clay, loam]}
            water: {$ref: "#/components/schemas/io.k8s.apimachinery.pkg.api.resource.Quantity"}
            row: {$ref: "#/components/schemas/io.k8s.apimachinery.pkg.util.intstr.IntOrString"}
            tags: {type: object, additionalProperties: true}
            photo: {type: string, format: byte}
            notes: {$ref: "#/components/schemas/io.k8s.apimachinery.pkg.runtime.RawExtension"}
            trunk: {description: The first branch., default: {}, allOf: [$ref: "#/components/schemas/example.com~1orchard~1v1.Branch"]}
        status:
          type: object
          properties:
            apples: {type: integer, format: int32, default: 0}
    com.example.orchard.v1.Survey:
      type: object
      x-kubernetes-group-version-kind: [{group: orchard.example.com, version: v1, kind: Survey}]
      properties:
        yields: {type: object, additionalProperties: {$ref: "#/components/schemas/io.k8s.apimachinery.pkg.api.resource.Quantity"}}
    example.com/orchard/v1.Branch:
      type: object
      properties:
        $ref: {type: string}
        length: {type: number, format: double}
        branches: {type: array, items: {default: {}, allOf: [$ref: "#/components/schemas/example.com~1orchard~1v1.Branch"]}}
    io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta: {type: object, properties: {name: {type: string}}}
    io.k8s.apimachinery.pkg.api.resource.Quantity: {oneOf: [type: string, type: number]}
    io.k8s.apimachinery.pkg.util.intstr.IntOrString: {format: int-or-string, oneOf: [type: integer, type: string]}
    io.k8s.apimachinery.pkg.runtime.RawExtension: {type: object}

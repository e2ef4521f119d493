apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lamps.lamps.example.com
spec:
  group: lamps.example.com
  scope: Namespaced
  names: {kind: Lamp, plural: lamps}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [watts]
              properties:
                "on": {type: boolean, default: true}
                watts: {type: integer, format: int32}
                colour: {type: string}

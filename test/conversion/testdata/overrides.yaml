version: 1
overrides:
- {kind: v1/Gateway, name: Edge}
- {kind: v1/Gateway, path: spec.since, type: string}
- {kind: v1alpha1/Gateway, path: spec.timeout, type: apiextensionsv1.JSON}
- {kind: v1alpha1/Gateway, path: spec.class, name: ClassName}
- {kind: v1alpha1/Gateway, path: spec.headers, typeName: Header}

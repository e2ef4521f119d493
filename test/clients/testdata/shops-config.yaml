version: 1
overrides:
  - {kind: Shop, path: spec.template, type: k8s.io/api/core/v1.PodTemplateSpec}
  - {kind: Shop, path: spec.policy, type: k8s.io/api/networking/v1.NetworkPolicySpec}

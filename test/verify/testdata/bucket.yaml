apiVersion: sky.example.com/v1
kind: Bucket
metadata: {name: paused}
spec:
  forProvider: {region: north}
  managementPolicies: []
  providerConfigRef: {name: default}
status:
  conditions:
    - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2024-01-02T05:04:05+02:00"}

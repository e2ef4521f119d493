apiVersion: cloud.example.com/v1beta1
kind: Database
metadata:
  name: example
spec:
  forProvider:
    region: example

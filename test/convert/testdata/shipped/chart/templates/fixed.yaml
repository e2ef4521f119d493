apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: fixed
spec:
  brokerName: main

apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: orders
spec:
  brokerName: main

apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: orders
spec:
  $patch: merge
  partitions: 1

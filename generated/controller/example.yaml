apiVersion: messaging.example.com/v1
kind: Broker
metadata:
  name: main
spec:
  host: mq.example.com
  resources:
    limits:
      memory: 1Gi
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: orders
spec:
  brokerName: main
  maxSize: 512Mi
  deadLetter:
    queueName: lost

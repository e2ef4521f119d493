kind: Deployment
replicas: 2

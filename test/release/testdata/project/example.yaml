apiVersion: example.com/v1
kind: Gadget
metadata: {name: small}
spec: {size: 2}

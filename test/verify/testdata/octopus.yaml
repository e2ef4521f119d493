apiVersion: 3d-print.example.com/v2
kind: Octopus
metadata: {name: paul}
spec:
  arms: 8
  rooms: [{name: grotto, floor-number: -1}]

version: 1
inputs: [../crds]
targets:
  - types: {output: messaging, module: example.com/shop/messaging, include: [messaging.example.com]}
  - types: {output: cloud, module: example.com/shop/cloud, include: [cloud.example.com]}

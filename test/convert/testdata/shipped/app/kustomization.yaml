resources: [namespace.yaml, queue.yaml, web.yaml]
patches:
- path: fewer-partitions.yaml
- path: rename.yaml
  target: {kind: Queue}
configMapGenerator:
- {name: settings, files: [settings.yaml]}

version: 1
crossplane:
  terraformSchema: sky-schema.json
  resources:
  - kind: "*"
    terraformPrefix: sky
  - kind: Server
    terraformType: sky_instance
    skipLateInit: [metadata, "disk[].kmsKey"]
  references:
  - {kind: "*.sky.m.example.com", value: externalName}
  - {kind: Firewall, value: externalName}
  - {kind: Server, field: imageId, value: status.atProvider.selfLink}
  - {kind: Server, field: firewallIds, value: resourceID}
  - {kind: Server, field: placement.ruleNumber, value: status.atProvider.number}
  - {kind: Server, field: ports.guard, value: externalName, targetKind: Firewall, targetGroup: network.sky.example.com}

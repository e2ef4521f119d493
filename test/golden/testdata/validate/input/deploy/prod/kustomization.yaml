resources: [../base]
namePrefix: prod-
namespace: shop
patches:
  - path: web.yaml

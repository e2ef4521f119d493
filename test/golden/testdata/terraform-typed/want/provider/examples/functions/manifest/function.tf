locals {
  manifest = provider::shop::manifest({
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata = {
      name      = "example"
      namespace = "default"
    }
    spec = {
      colour = "red"
    }
  })
}

output "manifest" {
  value = local.manifest
}

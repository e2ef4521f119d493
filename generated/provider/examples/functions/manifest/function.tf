locals {
  manifest = provider::k8s::manifest({
    apiVersion = "cloud.example.com/v1beta1"
    kind       = "Database"
    metadata = {
      name = "example"
    }
    spec = {
      forProvider = {
        region = "example"
      }
    }
  })
}

output "manifest" {
  value = local.manifest
}

locals {
  object = provider::k8s::object({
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

output "object" {
  value = local.object
}
